import { expect, test } from "vitest";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

test("what other programs print for cst holds no listed name in a plain conversation", async () => {
  const w = createWorkspace({ ".cst/config.json": { privacy: { terms: ["Zanzibar"] } } });
  const { worktree } = (await w.cstJson(["sandbox", "create", "rates", "--no-setup"])).json;
  writeFiles(worktree, { "zanzibar.js": "// ZanzibarLedger\n" });
  const byClaude = (...args) => w.cst(["sandbox", ...args], { env: { CLAUDECODE: "1" } });

  const diff = await byClaude("diff", "rates");
  const names = await byClaude("diff", "rates", "--name-only");
  const exec = await byClaude("exec", "rates", "--", "sh", "-c", "cat *.js; ls >&2; exit 7");

  expect(diff.stdout).toContain("+// [private]Ledger");
  expect(names.stdout).toBe("[private].js");
  expect(exec).toMatchObject({ exitCode: 7, stdout: "// [private]Ledger" });
  expect(exec.stderr).toContain("[private].js");
  expect([diff, exec].map(({ stdout, stderr }) => stdout + stderr).join()).not.toMatch(/zanzibar/i);
});

test("a list with commas is not taken for one name in silence", async () => {
  const { stderr } = await createWorkspace().cst(["privacy", "add", "Zanzibar,Initech", "Globex"]);
  expect(stderr).toMatch(/^warning: "Zanzibar,Initech" is listed as one name[^\n]*$/);
});
