import { chmodSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { loadConfig } from "../../../src/platform/config/load.js";
import { provideDependencies } from "../../../src/sandbox/dependencies/provide.js";
import { onlyBuilds } from "../../../src/sandbox/origin/builds.js";
import { describeFiles } from "../../../src/sandbox/rescue.js";
import { projectRoot, testWith } from "../../helpers/programs.js";
import { sandboxProject } from "../../helpers/sandboxes.js";
import { createWorkspace } from "../../helpers/workspace.js";

const IGNORED = { ".gitignore": "out/\ndist/\nbuild/\ntarget/\nnode_modules/\n.venv/\n.pytest_cache/\n" };
const TAG = "Signature: 8a477f597d28d172789f06886806bc55\n";
const MB = 2 ** 20;
/** File times are only as fine as the kernel's tick. */
const tick = () => sleep(25);

async function withPackages() {
  const w = await sandboxProject({ ...IGNORED, "package.json": { dependencies: { dep: "1" } } });
  w.write({ "node_modules/dep/index.js": "1", "node_modules/dep/lib.js": "1" });
  const s = await w.add("login", { "a.txt": "two\n" });
  await tick();
  return { w, s };
}

test("a merge archives and names a person's files in any folder, of any size, and no package", async () => {
  const { w, s } = await withPackages();
  const mine = {
    "out/results.csv": "rows",
    "scripts/build/release.sh": "ship",
    "node_modules/dep/index.js": "patched",
    "node_modules/notes.txt": "mine",
    "src/__pycache__/notes.txt": "mine",
    "dist/weights.bin": "",
  };
  s.write({ ...mine, "src/__pycache__/a.cpython-311.pyc": "1" });
  truncateSync(join(s.worktree, "dist/weights.bin"), 150 * MB);
  w.write({ "node_modules/dep/lib.js": "updated since" });

  const { exitCode, stdout } = await w.cst(["sandbox", "merge", "login", "--no-check"]);
  const [, named, archive] = /Archived, since no commit holds them: (.*)\. They are in (.*)/.exec(stdout);
  expect([exitCode, s.has(), named.split(", ").sort()]).toEqual([0, false, Object.keys(mine).sort()]);
  expect(readFileSync(join(archive, "out/results.csv"), "utf8")).toBe("rows");
  expect(statSync(join(archive, "dist/weights.bin")).size).toBe(150 * MB);
});

test("what a tool has marked as its own goes, and what lies beside it stays", async () => {
  const w = await sandboxProject(IGNORED);
  const s = await w.add("login");
  const packages = ".venv/lib/python3.11/site-packages";
  s.write({
    ".pytest_cache/CACHEDIR.TAG": TAG,
    ".pytest_cache/README.md": "1",
    "target/CACHEDIR.TAG": TAG,
    "target/debug/.fingerprint/app": "1",
    "target/debug/deps/app": "1",
    "node_modules/dep/package.json": "{}",
    "node_modules/dep/index.js": "1",
    "node_modules/.package-lock.json": "{}",
    ".venv/pyvenv.cfg": "home = /usr/bin",
    ".venv/CACHEDIR.TAG": TAG,
    ".venv/bin/activate": "1",
    [`${packages}/dep/a.py`]: "1",
    [`${packages}/dep/b.py`]: "1",
    [`${packages}/dep-1.dist-info/RECORD`]:
      "dep/a.py,sha256=x,1\r\ndep/b.py,sha256=x,1\r\ndep-1.dist-info/RECORD,,\r\n",
  });
  await tick();
  const mine = [
    ".venv/notes.txt",
    `${packages}/dep/b.py`,
    "node_modules/dep/fix.js",
    "out/CACHEDIR.TAG",
    "out/runs/1.csv",
    "target/bench/1.csv",
    "target/debug/trace.txt",
    "target/results.csv",
  ];
  s.write(Object.fromEntries(mine.map((path) => [path, "mine"])));
  expect((await s.remove({ dryRun: true })).archivedFiles.sort()).toEqual(mine.sort());
  expect((await s.remove()).archivedFiles.sort()).toEqual(mine);
});

test("what the merge's checks make too is not archived, and a kept sandbox's other files are named", async () => {
  const w = await sandboxProject(IGNORED);
  const s = await w.add("login", { "a.txt": "two\n" });
  s.write({ "dist/same.js": "built\n", "dist/edited.js": "by hand\n" });
  const checks = ["mkdir dist && echo built | tee dist/same.js dist/edited.js"];
  expect((await s.merge({ checks, keep: true })).leftOutIgnored).toEqual(["dist/edited.js"]);
  expect((await s.remove()).archivedFiles).toEqual(["dist/edited.js"]);
});

test("what appeared during the set-up command is archived apart, without --force", async () => {
  const config = { sandbox: { setup: "echo 1 > seed.db" } };
  const w = await sandboxProject({ ".gitignore": "*.db\n", ".cst/config.json": config });
  const s = await w.add("login");
  expect(await s.remove()).toMatchObject({ archivedFiles: [], archivedOutput: ["seed.db"] });
});

test("packages that are provided anew do not take a person's files with them", async () => {
  const { w, s } = await withPackages();
  const manifest = { "package.json": { dependencies: { dep: "2" } } };
  w.write(manifest);
  s.write({ ...manifest, "node_modules/dep/index.js": "patched" });
  const [said] = await provideDependencies({
    source: w.root,
    tree: s.worktree,
    config: loadConfig(w.root).sandbox,
  });
  const [, path, archive] = /^kept (\S+) in (.*)/.exec(said);
  expect(readFileSync(join(archive, path), "utf8")).toBe("patched");
  expect(readFileSync(join(s.worktree, path), "utf8")).toBe("1");
});

test("a submodule that was checked out by hand keeps its edits when a run provides for the sandbox", async () => {
  const library = createWorkspace({ "lib.txt": "one" });
  const w = await sandboxProject();
  const local = ["-c", "protocol.file.allow=always", "submodule"];
  w.git(...local, "add", "-q", library.root, "lib");
  w.commit({});
  const s = await w.add("login", {}, { setup: false });
  s.git(...local, "update", "-q", "--init");
  s.write({ "lib/lib.txt": "mine" });
  await provideDependencies({ source: w.root, tree: s.worktree, config: loadConfig(w.root).sandbox });
  expect(readFileSync(join(s.worktree, "lib/lib.txt"), "utf8")).toBe("mine");
});

test("new env files and very large ones go to the archive, and into no ref", async () => {
  const w = await sandboxProject();
  const s = await w.add("login");
  s.write({ ".env": "A=1", "heap.bin": "", "notes.txt": "mine" });
  truncateSync(join(s.worktree, "heap.bin"), 150 * MB);
  const { archivedFiles, rescued } = await s.remove({ force: true });
  expect(archivedFiles).toEqual([".env", "heap.bin"]);
  expect(w.git("ls-tree", "--name-only", rescued[0].ref)).toBe("a.txt\nb.txt\nnotes.txt");
});

// Without its capabilities, root is bound by permissions as any user is.
const AS_USER = process.getuid?.() === 0 ? ["setpriv", "--inh-caps=-all", "--bounding-set=-all"] : [];

testWith(...AS_USER.slice(0, 1))("read-only and unreadable folders do not stop a removal", async () => {
  const w = await sandboxProject({ ".gitignore": ".cache/\n" });
  const s = await w.add("login");
  s.write({ ".cache/mod/a.go": "1", ".cache/shut/b.txt": "1" });
  chmodSync(join(s.worktree, ".cache/mod"), 0o555);
  chmodSync(join(s.worktree, ".cache/shut"), 0);
  const [program, ...args] = [...AS_USER, process.execPath, join(projectRoot, "bin/cst.js")];
  const options = { cwd: w.root, env: w.env, extendEnv: false };
  const { stdout } = await execa(program, [...args, "sandbox", "remove", "login"], options);
  expect(stdout).toContain(".cache/shut/b.txt");
  expect([s.has(), await w.list()]).toEqual([false, []]);
});

test.each([
  ["npm run build", true],
  ["cd app && CI=1 npm test 2>&1 | tail -20", true],
  ["timeout 60 cargo test > /dev/null; git status", true],
  [".venv/bin/python -m pytest -q", true],
  ["sh check.sh | head", true],
  ["npm test > out/log.txt", false],
  ["npm run build && cp notes.txt dist/", false],
  ["cat > build/release.sh <<END\nnpm test\nEND", false],
  ["npm run experiment", false],
  ["make results", false],
  ["ls", false],
  ["npm test (", false],
])("%s only builds: %s", (command, expected) => {
  expect(onlyBuilds(command, ["sh check.sh"])).toBe(expected);
});

test("a folder of many files does not crowd out a single one", () => {
  const many = Array.from({ length: 300 }, (_, index) => `out/assets/${index}.js`);
  expect(describeFiles([...many, "out/results.csv"])).toBe("out/assets/ (300 files), out/results.csv");
});

test("what a clean filter keeps out of git, such as a notebook's results, is archived", async () => {
  const notebooks = { "run.ipynb": "cell\n", "other.ipynb": "cell\n" };
  const w = await sandboxProject({ ".gitattributes": "*.ipynb filter=strip\n", ...notebooks });
  w.git("config", "filter.strip.clean", "sed /^result/d");
  const s = await w.add("study", { "run.ipynb": "new cell\nresult 42\n" });

  const { archive, archivedFiles } = await s.remove({ keepBranch: true });

  expect(archivedFiles).toEqual(["run.ipynb"]);
  expect(readFileSync(join(archive, "ignored/run.ipynb"), "utf8")).toBe("new cell\nresult 42\n");
});

test("so is what it would strip from uncommitted work that is set aside", async () => {
  const w = await sandboxProject({ ".gitattributes": "*.ipynb filter=strip\n", "run.ipynb": "cell\n" });
  w.git("config", "filter.strip.clean", "sed /^result/d");
  const s = await w.add("study", { "a.txt": "two\n" });
  const notebooks = { "new.ipynb": "cell\nresult 1\n", "run.ipynb": "new cell\nresult 42\n" };
  s.write({ ...notebooks, "plain.txt": "text\n" });

  const { archive, archivedFiles } = await s.remove({ force: true });

  expect(archivedFiles.sort()).toEqual(Object.keys(notebooks));
  for (const [name, text] of Object.entries(notebooks))
    expect(readFileSync(join(archive, "ignored", name), "utf8")).toBe(text);
});
