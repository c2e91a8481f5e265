import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approve, CHECK, done, FIXED, scenario, WRONG, write } from "../../helpers/agents.js";
import { sandboxProject } from "../../helpers/sandboxes.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

/** A reply that first changes the sandbox, as a command or a person would. */
const after = (change, reply) => (request) => {
  change(request.cwd);
  return reply;
};

function dump(folder, name = "heap.hprof", megabytes = 51) {
  writeFiles(folder, { [name]: "" });
  truncateSync(join(folder, name), megabytes * 2 ** 20);
}

test("a commit that lands during the review is judged, and so is an edit", async () => {
  const land = (cwd) => {
    const branch = w.git("-C", cwd, "branch", "--show-current");
    const other = join(w.scratch, "other");
    w.git("worktree", "add", "-q", "--force", other, branch);
    writeFiles(other, { "landed.txt": "landed\n" });
    w.git("-C", other, "add", "-A");
    w.git("-C", other, "commit", "-qm", "Land");
  };
  const edit = (cwd) => writeFiles(cwd, { "add.js": WRONG });
  const w = await scenario({ reviewer: [[after(land, approve())], [after(edit, approve())]] });

  const { json } = await w.compose("--max-iterations", "1");

  expect(json).toMatchObject({ outcome: "failed", checks: [{ exitCode: 1 }] });
  expect(json.commit).toBe(w.git("rev-parse", json.branch));
  expect(w.reviews()[1].prompt).toContain("+landed");
  expect(w.git("show", `${json.branch}:landed.txt`)).toBe("landed");
});

test("edits that no commit holds go to the developer, then to the user", async () => {
  const hide = (cwd) => {
    w.git("-C", cwd, "update-index", "--skip-worktree", "a.txt");
    w.git("-C", cwd, "update-index", "--assume-unchanged", "b.txt");
    w.git("-C", cwd, "init", "-q", "tool");
    writeFiles(cwd, { "add.js": FIXED, "a.txt": "2", "b.txt": "2", "lib/lib.js": "2", "local/fix.js": "2" });
  };
  const w = await scenario(
    { developer: [[after(hide, done())], []] },
    { "a.txt": "1", "b.txt": "1", ".gitignore": "local/\n" },
  );
  const library = join(w.scratch, "library");
  writeFiles(library, { "lib.js": "1" });
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "Start"],
  ])
    w.git("-C", library, ...args);
  w.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib");
  w.commit({});

  const { exitCode, json } = await w.compose();

  const leftOut = [
    { file: "lib/lib.js", why: "submodule" },
    { file: "tool", why: "repository" },
    { file: "a.txt", why: "marked" },
    { file: "b.txt", why: "marked" },
    { file: "local/fix.js", why: "ignored" },
  ];
  expect({ exitCode, ...json }).toMatchObject({ exitCode: 4, code: "edits-left-out", leftOut });
  for (const { file } of leftOut) expect(w.briefs()[1].prompt).toContain(`- ${file} (`);
  expect(await w.cstJson(["verify", ...CHECK], { cwd: json.worktree })).toMatchObject({
    exitCode: 1,
    json: {
      reason: expect.stringContaining("submodule"),
      leftOut: expect.arrayContaining(leftOut),
    },
  });

  writeFiles(json.worktree, { "a.txt": "1", "b.txt": "1", "lib/lib.js": "1" });
  w.git("-C", json.worktree, "clean", "-qffd", "tool");
  expect((await w.resume()).json).toMatchObject({ outcome: "verified", leftOut: leftOut.slice(4) });
  expect(w.briefs()).toHaveLength(2);
});

test("the reviewer gets the source, and every file's name, however much data there is", async () => {
  const rows = Array.from({ length: 300 }, (_, at) => [`a/${at}.csv`, `${at},row\n`.repeat(300)]);
  const files = {
    ...Object.fromEntries(rows),
    "a/huge.js": "// filler\n".repeat(100_000),
    "a/logo.png": Buffer.alloc(5000),
    "yarn.lock": "locked\n",
    "add.js": `${FIXED}// \0\n`,
  };
  const w = await scenario(
    { developer: [[after((cwd) => writeFiles(cwd, files), done())]] },
    { ".gitattributes": "*.js -diff\n" },
  );

  await w.compose();

  const { prompt } = w.reviews()[0];
  expect(prompt).toContain(`+${FIXED}`);
  for (const name of Object.keys(files)) expect(prompt).toContain(` ${name}`);
  expect(prompt.indexOf("M add.js")).toBeLessThan(prompt.indexOf("A a/0.csv"));
  expect(prompt.length).toBeLessThan(115_000);
});

test("a very large file fails the round, and does not stay in git", async () => {
  const dumps = (cwd) => {
    for (const name of ["heap.hprof", "grown.txt"]) dump(cwd, name);
    dump(cwd, "staged.bin", 52);
    w.git("-C", cwd, "add", "staged.bin");
  };
  const clear = (cwd) => writeFiles(cwd, { "heap.hprof": null, "staged.bin": null, "grown.txt": "small\n" });
  const w = await scenario(
    { developer: [[...write("add.js", FIXED), after(dumps, done())], [after(clear, done())]] },
    { "grown.txt": "small\n" },
  );

  const { json } = await w.compose();

  expect(json).toMatchObject({ outcome: "verified", rounds: 2, largeFiles: [] });
  expect(w.briefs()[1].prompt).toMatch(/must take out\n\n- heap.hprof \(51 MB\)\n- grown.txt/);
  expect(w.git("cat-file", "--batch-all-objects", "--batch-check=%(objectsize)")).not.toContain(
    `${51 * 2 ** 20}`,
  );
  expect(w.git("rev-list", "--objects", json.branch)).not.toContain("staged.bin");
});

test("cst verify refuses a very large file, also in the history, unless the config allows it", async () => {
  const w = createWorkspace();
  const verify = async () => (await w.cstJson(["verify", "--check", "true"])).json;
  w.git("switch", "-qc", "work");
  dump(w.root);
  expect(await verify()).toMatchObject({ outcome: "failed", largeFiles: [{ file: "heap.hprof" }] });
  const onlyIn = w.commit({});
  w.commit({ "heap.hprof": null, "a.txt": "a" });
  expect(await verify()).toMatchObject({ outcome: "failed", largeFiles: [{ file: "heap.hprof", onlyIn }] });
  w.write({ ".cst/config.json": { allowLargeFiles: ["*.hprof"] } });
  expect(await verify()).toMatchObject({ outcome: "verified" });
});

test("a merge refuses a very large file, committed or not", async () => {
  const sandbox = await (await sandboxProject()).add("dump", { "a.txt": "two\n" });
  dump(sandbox.worktree);
  await expect(sandbox.merge({ uncommitted: "commit" })).rejects.toMatchObject({ code: "large-files" });
  sandbox.commit({});
  expect(await sandbox.merge()).toMatchObject({ outcome: "failed", code: "large-files" });
});
