import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, FIXED, scenario, write } from "../../helpers/agents.js";
import { testConfined } from "../../helpers/programs.js";
import { writeFiles } from "../../helpers/workspace.js";

const on = (...hooks) => [{ hooks: hooks.map((hook) => ({ type: "command", ...hook })) }];
const LOG = { command: "mkdir -p logs && echo used >> logs/tools.json" };

async function withHooks(hooks, script, files = {}) {
  const w = await scenario(script, files);
  writeFiles(w.home, { ".claude/settings.json": { hooks } });
  return w;
}

testConfined("what only hooks wrote is set aside, and what they reformatted is committed", async () => {
  const format =
    "for f in add.js made.js; do grep -qs tidy $f || { cat $f && echo '// tidy'; } > t && [ -s t ] && mv t $f; rm -f t; done";
  const w = await withHooks(
    {
      SessionStart: on({ command: "/bin/sh", args: ["-c", "echo start >> sessions.txt; rm -f stale.txt"] }),
      PostToolUse: [
        ...on(LOG, { command: "sleep 0.3; echo late >> async.log", async: true }),
        { matcher: "Bash", ...on({ command: format })[0] },
      ],
      Stop: on({ command: "echo stop >> CHANGES.md; git add CHANGES.md" }),
      SessionEnd: on({ command: "echo end > end.log" }),
    },
    {
      developer: [
        [
          ...write("add.js", FIXED),
          bash("echo 'export {};' > made.js; rm old.txt; sleep 0.5"),
          bash("cat logs/*"),
        ],
      ],
    },
    { "CHANGES.md": "# Changes\n", "old.txt": "old\n", "stale.txt": "stale\n" },
  );

  const { json, stderr } = await w.compose();

  expect(json.outcome).toBe("verified");
  expect(w.git("diff", "--name-status", "main", json.branch)).toBe("M\tadd.js\nA\tmade.js\nD\told.txt");
  for (const file of ["add.js", "made.js"])
    expect(w.git("show", `${json.branch}:${file}`)).toContain("// tidy");
  const { files, keptIn } = json.hookFiles;
  expect(files.sort()).toEqual([
    "CHANGES.md",
    "async.log",
    "end.log",
    "logs/tools.json",
    "sessions.txt",
    "stale.txt",
  ]);
  expect(stderr).toContain(keptIn);
  expect(w.reviews()).toHaveLength(1);
  expect((await w.cstJson(["sandbox", "merge", json.run])).json).toMatchObject({
    outcome: "merged",
    keptBecause: null,
  });
  const calls = readdirSync(keptIn).map((call) => readFileSync(join(keptIn, call, "CHANGES.md"), "utf8"));
  expect(calls).toEqual(["# Changes\nstop\n", "# Changes\nstop\n"]);
});

test("a hook's log is no change, even where the hook commits it", async () => {
  const hooks = { PostToolUse: on(LOG), Stop: on({ command: "git add -A && git commit -qm Checkpoint" }) };
  const w = await withHooks(hooks, { developer: [[bash("ls")]] }, { "add.js": FIXED });
  expect(await w.compose()).toMatchObject({
    exitCode: 1,
    json: { code: "no-change", hookFiles: { files: ["logs/tools.json"] } },
  });
});
