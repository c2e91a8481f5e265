import { expect } from "vitest";
import { tool } from "../../../src/claude/scripted-model.js";
import { CHECK, FIXED, put, scenario } from "../../helpers/agents.js";
import { companyNetwork } from "../../helpers/company.js";
import { testWith } from "../../helpers/programs.js";
import { everyByte, githubToken } from "../../helpers/secrets.js";
import { writeFiles } from "../../helpers/workspace.js";

const test = testWith("openssl");
const KEY = githubToken();

/** A run whose developer reads a key and a plan, and what the model was sent. */
async function runWith(settingsFor, files = {}) {
  const reads = ["key.txt", "plan.txt"].map((name) => ({ cwd }) => [
    tool("Read", { file_path: `${cwd}/${name}` }),
  ]);
  const w = await scenario(
    { developer: [[...reads, put("add.js", FIXED)]] },
    { "key.txt": `Use ${KEY}\n`, "plan.txt": "Buy the rival\n", ...files },
  );
  const env = await companyNetwork(w, settingsFor(w));
  const { json } = await w.cstJson(["compose", "Fix add", ...CHECK], { env });
  return { ending: json.error?.code ?? json.outcome, sent: everyByte(w.requests) };
}

test("a run goes through cst's proxy, then the company's with its certificate", async () => {
  const { ending, sent } = await runWith(() => undefined);
  expect([ending, sent.includes(KEY), sent.includes("Use CST_SECRET_")]).toEqual(["verified", false, true]);
});

test("server-managed settings keep their deny rules, and a key still stays here", async () => {
  const { ending, sent } = await runWith(() => ({ permissions: { deny: ["Read(./plan.txt)"] } }));
  expect([ending, sent.includes(KEY), sent.includes("Buy the rival")]).toEqual(["verified", false, false]);
});

test("with terms, a base URL in server-managed settings stops the run before anything is sent", async () => {
  const run = await runWith(({ env: { ANTHROPIC_BASE_URL } }) => ({ env: { ANTHROPIC_BASE_URL } }), {
    ".cst/config.json": { privacy: { terms: ["Osprey"] } },
  });
  expect(run).toEqual({ ending: "privacy-managed", sent: "" });
});

test("with terms, the proxy runs and server-managed deny rules still hold", async () => {
  const { ending, sent } = await runWith(() => ({ permissions: { deny: ["Read(./plan.txt)"] } }), {
    ".cst/config.json": { privacy: { terms: ["Osprey"] } },
  });
  expect([ending, sent.includes("Use CST_SECRET_"), sent.includes("Buy the rival")]).toEqual([
    "verified",
    true,
    false,
  ]);
});

test("a run goes on with the stored copy of server-managed settings when they cannot be fetched", async () => {
  const { ending } = await runWith(({ home }) =>
    writeFiles(home, { ".claude/remote-settings.json": { permissions: { deny: ["Read(./plan.txt)"] } } }),
  );
  expect(ending).toBe("verified");
});
