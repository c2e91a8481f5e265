import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { expect, test, vi } from "vitest";
import { requirementsOf } from "../../src/ecosystems/python/requirements.js";
import { sandboxConfigSchema } from "../../src/platform/config/sandbox.js";
import { runConfined } from "../../src/sandbox/confine/run.js";
import {
  KEPT_PATHS,
  needsDependencies,
  provideDependencies,
} from "../../src/sandbox/dependencies/provide.js";
import { providedPaths } from "../../src/sandbox/dependencies/record.js";
import { testConfined, testWith } from "../helpers/programs.js";
import { createWorkspace, scratchFolder, writeFiles } from "../helpers/workspace.js";

function createTree(files, settings = {}, prepare = undefined) {
  const workspace = createWorkspace(
    { ".gitignore": "node_modules\n.env\n*.key\n", ...files },
    { folder: "my project" },
  );
  prepare?.(workspace);
  const tree = join(workspace.scratch, "a tree");
  workspace.git("worktree", "add", "-q", "--detach", tree);
  for (const name of ["npm_config_cache", "VIRTUAL_ENV", "PYTHONPATH"]) vi.stubEnv(name, undefined);
  vi.stubEnv("npm_config_offline", "true");
  vi.stubEnv("PIP_NO_INDEX", "1");
  const config = sandboxConfigSchema.parse(settings);
  return {
    ...workspace,
    tree,
    provide: (signal = undefined) => provideDependencies({ source: workspace.root, tree, config, signal }),
    output: async (command) => (await runConfined(command, { tree, config })).output.trim(),
    link(name, target) {
      mkdirSync(dirname(join(workspace.root, name)), { recursive: true });
      symlinkSync(target, join(workspace.root, name));
    },
    clean: () => workspace.git("-C", tree, "clean", "-ffdxq", ...KEPT_PATHS.flatMap((path) => ["-e", path])),
  };
}

const local = (name) => ({
  [`vendor/${name}/package.json`]: { name, version: "1.0.0" },
  [`vendor/${name}/index.js`]: "",
});

test("a project without dependencies declares none, and gets nothing", async () => {
  const { root, provide, tree } = createTree({
    "package.json": { scripts: { test: "node --test" } },
    "go.mod": "",
  });
  expect(needsDependencies(root, sandboxConfigSchema.parse({}))).toBe(false);
  expect(await provide()).toEqual([]);
  expect(providedPaths(tree)).toEqual([]);
});

test("workspace packages resolve inside the tree, however they were linked", async () => {
  const { root, scratch, tree, write, link, provide } = createTree({
    "package.json": "\uFEFF{}",
    "pnpm-workspace.yaml": "\uFEFFpackages:\r\n  - 'packages/**' # all\r\n",
    "packages/a/package.json": { name: "a" },
    "packages/deep/er/b/package.json": { name: "b", dependencies: { a: "*", dep: "1" } },
  });
  writeFiles(scratch, { "sibling/index.js": "" });
  write({ "node_modules/.pnpm/dep@1/node_modules/dep/index.js": "", "node_modules/.cache/stale": "" });
  write({ "node_modules/.bin/dep": `#!/bin/sh\nNODE_PATH="${root}/node_modules"` });
  link("node_modules/a", "../packages/a");
  link("node_modules/@scope/absolute", join(root, "packages/a"));
  link("node_modules/sibling", "../../sibling");
  link("packages/deep/er/b/node_modules/dep", "../../../../../node_modules/.pnpm/dep@1/node_modules/dep");

  expect(await provide()).toEqual(["copied node_modules"]);

  const real = (name) => realpathSync(join(tree, name));
  expect(real("node_modules/a")).toBe(join(tree, "packages/a"));
  expect(real("node_modules/@scope/absolute")).toBe(join(tree, "packages/a"));
  expect(real("node_modules/sibling")).toBe(join(scratch, "sibling"));
  expect(real("packages/deep/er/b/node_modules/dep")).toContain(join(tree, "node_modules/.pnpm"));
  expect(readFileSync(join(tree, "node_modules/.bin/dep"), "utf8")).toContain(`${tree}/node_modules`);
  expect(existsSync(join(tree, "node_modules/.cache"))).toBe(false);
  expect(providedPaths(tree)).toContain("packages/deep/er/b/node_modules");
  expect(await provide()).toEqual([]);
});

test("packages are installed when the user has none or a manifest changes, leaving no lockfile", async () => {
  const manifest = { dependencies: { one: "file:vendor/one" } };
  const { tree, root, git, provide, output } = createTree({
    "package.json": manifest,
    ...local("one"),
    ...local("two"),
  });
  expect((await provide()).join()).toContain("npm install");
  expect(git("-C", tree, "status", "--short")).toBe("");

  writeFiles(tree, { "package.json": { ...manifest, scripts: { test: "true" } } });
  expect(await provide()).toEqual([]);
  writeFiles(tree, { "package.json": { dependencies: { two: "file:vendor/two" } } });
  await provide();
  expect(await output(`node -p 'require.resolve("two")'`)).toBe(join(tree, "vendor/two/index.js"));
  expect(existsSync(join(root, "node_modules"))).toBe(false);
});

test("an interrupted copy is made again, and a failed install says why", async () => {
  const { tree, write, provide } = createTree({ "package.json": { dependencies: { dep: "1" } } });
  write({ "node_modules/dep/index.js": "whole" });
  const stop = new AbortController();
  const first = provide(stop.signal);
  setImmediate(() => stop.abort(new Error("stopped")));
  await expect(first).rejects.toThrow("stopped");
  writeFiles(tree, { "node_modules/dep/index.js": "wh" });
  await provide();
  expect(readFileSync(join(tree, "node_modules/dep/index.js"), "utf8")).toBe("whole");

  writeFiles(tree, { "package.json": { dependencies: { gone: "file:gone.tgz" } } });
  await expect(provide()).rejects.toMatchObject({
    code: "dependencies-failed",
    message: expect.stringContaining("gone.tgz"),
  });
});

test("named ignored files are copied, kept when edited, and put back after a clean", async () => {
  const { tree, write, provide, clean } = createTree({}, { copy: ["*.key"] });
  write({
    ".worktreeinclude": "\uFEFF# local\r\n.env\r\nnotes\r\n",
    ".env": "A=1",
    "k/a.key": "",
    notes: "",
    "node_modules/x/.env": "",
  });
  await provide();
  expect(providedPaths(tree)).toEqual([".env", "k/a.key"]);
  writeFiles(tree, { ".env": "edited", "k/a.key": null });
  await provide();
  expect(readFileSync(join(tree, ".env"), "utf8")).toBe("edited");
  clean();
  await provide();
  expect(readFileSync(join(tree, ".env"), "utf8")).toBe("A=1");
});

test("nothing is copied through a link that leaves the tree", async () => {
  const { tree, write, provide } = createTree({}, { copy: ["*.key"] });
  const outside = scratchFolder();
  write({ "k/a.key": "" });
  symlinkSync(outside, join(tree, "k"));
  await provide();
  expect(existsSync(join(outside, "a.key"))).toBe(false);
});

testConfined("set-up runs once, again after a clean, and cannot change the user's git config", async () => {
  const { tree, read, provide, clean } = createTree(
    {},
    { setup: "git config core.hooksPath .husky; echo x >> built" },
  );
  await provide();
  await provide();
  expect(readFileSync(join(tree, "built"), "utf8")).toBe("x\n");
  expect(providedPaths(tree)).toContain("built");
  expect(read(".git/config")).not.toContain("husky");
  clean();
  await provide();
  expect(existsSync(join(tree, "built"))).toBe(true);
});

test("a submodule comes from the user's copy, with its origin gone", async () => {
  const library = createWorkspace({ "lib.txt": "pinned" });
  const { tree, git, read, provide, output } = createTree({}, {}, (workspace) => {
    workspace.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "libs/one");
    workspace.commit({});
  });
  rmSync(library.root, { recursive: true });
  const config = read(".git/config");
  await provide();
  expect(await output("cat libs/one/lib.txt; git status --short")).toBe("pinned");
  expect(git("-C", tree, "status", "--short")).toBe("");
  expect(read(".git/config")).toBe(config);
  expect(await provide()).toEqual([]);
});

const finder = (folder) => `import sys, importlib.util
MAPPING = {'pkg': '${folder}/pkg'}
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py')
def install(): sys.meta_path.append(Finder)
`;
const METADATA = {
  "pkg-1.dist-info/METADATA": "Name: pkg\nVersion: 1\n",
  "pkg-1.dist-info/top_level.txt": "pkg\n",
};

function createPython(layout, installed) {
  const workspace = createTree({
    "pyproject.toml": '[project]\nname = "pkg"\n',
    [`${layout}/pkg/__init__.py`]: "def main(): print(__file__)\n",
  });
  const venv = join(workspace.root, ".venv");
  execaSync("python3", ["-m", "venv", "--without-pip", venv]);
  const site = execaSync(join(venv, "bin/python"), [
    "-c",
    "import site; print(site.getsitepackages()[0])",
  ]).stdout;
  writeFiles(site, {
    "borrowed.py": "",
    "tool-1.dist-info/METADATA": "Name: tool\n",
    "tool-1.dist-info/entry_points.txt": "[console_scripts]\ntool = pkg:main\n",
    ...installed(join(workspace.root, layout)),
  });
  return workspace;
}

for (const [style, installed] of Object.entries({
  "a .pth file": (folder) => ({ "__editable__.pkg.pth": `${folder}\n` }),
  "a finder hook": (folder) => ({
    "__editable__.pkg.pth": "import finder; finder.install()",
    "finder.py": finder(folder),
  }),
  "a plain install": () => ({ ...METADATA, "pkg/__init__.py": "" }),
})) {
  for (const layout of ["src", "."]) {
    testWith("python3")(
      `a package in ${layout} that the user has through ${style} is imported from the tree`,
      async () => {
        const { tree, provide, output } = createPython(layout, installed);
        await provide();
        const show = "-c 'import borrowed, pkg; pkg.main()'";
        expect((await output(`cd / && tool && python ${show} && python3 ${show}`)).split("\n")).toEqual(
          Array(3).fill(join(tree, layout, "pkg/__init__.py")),
        );
        expect(await provide()).toEqual([]);
      },
    );
  }
}

testWith("python3")("a package that still resolves elsewhere is refused", async () => {
  const { provide } = createPython("src", () => METADATA);
  const elsewhere = scratchFolder();
  writeFiles(elsewhere, { "pkg/__init__.py": "" });
  vi.stubEnv("PYTHONPATH", elsewhere);
  await expect(provide()).rejects.toThrow("would not test the code");
});

testWith("python3", "pytest")(
  "bare pytest tests the tree, with no virtual environment and PYTHONPATH on the checkout",
  async () => {
    const { tree, root, provide, output } = createTree({
      "pytest.ini": "",
      "lib/pkg.py": "VALUE = 1\n",
      "tests/test_pkg.py": "import pkg\ndef test_value(): assert pkg.VALUE == 1\n",
    });
    vi.stubEnv("PYTHONPATH", join(root, "lib"));
    await provide();
    expect(await output("pytest -q")).toContain("1 passed");
    writeFiles(tree, { "lib/pkg.py": "VALUE = 22\n" });
    expect(await output("pytest -q")).toContain("1 failed");
  },
);

testWith("python3")("a requirement that a change adds is installed in the tree alone", async () => {
  const { tree, root, provide, output } = createPython("src", () => ({}));
  const info = "extra-1.dist-info";
  writeFiles(join(tree, "wheels"), {
    "extra.py": "print('extra')",
    [`${info}/METADATA`]: "Metadata-Version: 2.1\nName: extra\nVersion: 1\n",
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/RECORD`]: "",
  });
  execaSync("python3", ["-m", "zipfile", "-c", "extra-1-py3-none-any.whl", "extra.py", info], {
    cwd: join(tree, "wheels"),
  });
  writeFiles(tree, { "requirements.txt": "--find-links wheels\nextra\n" });
  expect(await provide()).toContain("installed extra");
  expect(await output("python -c 'import extra'")).toBe("extra");
  expect(execaSync(join(root, ".venv/bin/python"), ["-c", "import extra"], { reject: false }).failed).toBe(
    true,
  );
});

test("requirements are read from every usual place", () => {
  const folder = scratchFolder();
  writeFiles(folder, {
    "pyproject.toml":
      '\uFEFF[project]\r\ndependencies = ["a>=1"]\r\n[dependency-groups]\r\ntest = ["b", {include-group = "x"}]\r\ndocs = ["c"]',
    "requirements.txt": "# pinned\r\n-e .\r\n-r more.txt\r\nd==1 \\\r\n  --hash=sha256:0\r\n",
    "more.txt": "-r requirements.txt\ne # why\n",
    "setup.py": "setup(install_requires=['f[x]', \"g\"])",
    "uv.lock":
      '[[package]]\nname = "h"\nversion = "2"\nsource = { registry = "r" }\n[[package]]\nname = "me"\nversion = "1"\nsource = { editable = "." }',
  });
  expect(requirementsOf(folder)).toEqual({
    needed: ["a>=1", "b", "e", "d==1", "f[x]", "g"],
    others: ["b", "c", "h==2"],
    options: [],
  });
});
