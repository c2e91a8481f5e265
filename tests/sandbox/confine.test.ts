import { chmodSync, existsSync, renameSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { expect, test, vi } from "vitest";
import { registryHosts, TOOLCHAINS } from "../../src/ecosystems/toolchains.js";
import { sandboxConfigSchema } from "../../src/platform/config/sandbox.js";
import { findProgram } from "../../src/platform/programs.js";
import { denialHint } from "../../src/sandbox/confine/denial.js";
import { detectConfinement } from "../../src/sandbox/confine/level.js";
import { runConfined } from "../../src/sandbox/confine/run.js";
import { testConfined, testWith } from "../helpers/programs.js";
import { createWorkspace, scratchFolder, writeFiles } from "../helpers/workspace.js";

function createTree(files = undefined) {
  const workspace = createWorkspace(files);
  const tree = join(workspace.scratch, "a tree");
  workspace.git("worktree", "add", "-q", "--detach", tree);
  const run = (command, config = {}) =>
    runConfined(command, { tree, config: sandboxConfigSchema.parse(config) });
  return { ...workspace, tree, run };
}

testConfined("a check writes its tree and reads the repository, but writes nothing else", async () => {
  const { run, tree, root, home } = createTree();
  expect(await run('touch a "$TMPDIR/b" && git status --short && cat ~/.gitconfig')).toMatchObject({
    exitCode: 0,
  });
  expect(existsSync(join(tree, "a"))).toBe(true);
  for (const command of [`touch ${root}/x`, `touch ${home}/x`, "echo > .git", "rm .git", "git config a.b c"])
    expect((await run(command)).exitCode, command).not.toBe(0);
});

testConfined("a git directory inside the tree is read-only", async () => {
  const { root } = createWorkspace();
  for (const command of ["git config a.b c", "touch .git/hooks/pre-commit", "mv .git old"]) {
    const { exitCode } = await runConfined(command, { tree: root, config: sandboxConfigSchema.parse({}) });
    expect(exitCode, command).not.toBe(0);
  }
});

testConfined("a refused write names the config line that then allows it", async () => {
  const { run, home } = createTree();
  const command = "mkdir -p ~/.tool && touch ~/.tool/x";
  expect(denialHint((await run(command)).output)).toContain('"allowWrite": ["~/.tool"]');
  expect((await run(command, { allowWrite: ["~/.tool"] })).exitCode).toBe(0);
  expect(existsSync(join(home, ".tool/x"))).toBe(true);
});

testConfined("stored logins are hidden unless config allows them", async () => {
  const { run, home } = createTree();
  writeFiles(home, {
    ".claude/.credentials.json": "dummy-1",
    ".config/gh/hosts.yml": "dummy-2",
    ".ssh/id": "dummy-3",
  });
  const command = "cat ~/.claude/.credentials.json ~/.config/gh/hosts.yml ~/.ssh/id";
  expect((await run(command)).output).not.toContain("dummy");
  expect((await run(command, { allowRead: ["~/.ssh"] })).output.match(/dummy-\d/g)).toEqual(["dummy-3"]);
});

testConfined("a login stays hidden when its program refreshes it during a check", async () => {
  const { tree, home } = createTree();
  const logins = [".claude.json", ".claude/.credentials.json", ".aws/credentials"];
  writeFiles(home, { ...Object.fromEntries(logins.map((path) => [path, "old"])), ".aws/notes": "readable " });
  symlinkSync(".aws/notes", join(home, "link"));
  const refresh = () => {
    for (const path of logins) {
      writeFiles(home, { next: "dummy" });
      renameSync(join(home, "next"), join(home, path));
    }
    writeFiles(tree, { refreshed: "" });
  };
  const command = [
    "echo started && until [ -e refreshed ]; do sleep 0.01; done && cd && ! touch x && ! touch .aws/x",
    `cat .aws/notes link ${logins.join(" ")} 2>/dev/null`,
  ].join(" && ");

  const { output } = await runConfined(command, {
    tree,
    config: sandboxConfigSchema.parse({}),
    onLine: (line) => line === "started" && refresh(),
  });

  expect(output).toMatch(/\nreadable readable $/);
});

testWith("bwrap")("a sandbox that could not be made is tried again, but not for ever", async () => {
  const { run, scratch } = createTree();
  const bin = join(scratch, "bin");
  const refuse = `echo "bwrap: Can't bind mount" >&2; exit 1`;
  const script = `case "$*" in *never*) ${refuse};; *second*) mkdir ${bin}/seen 2>/dev/null && { ${refuse}; };; esac`;
  writeFiles(bin, { bwrap: `#!/bin/sh\n${script}\nexec ${findProgram("bwrap")} "$@"` });
  chmodSync(join(bin, "bwrap"), 0o755);
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);

  expect(await run("echo second")).toMatchObject({ exitCode: 0, output: "second\n" });
  expect(await run("echo never")).toMatchObject({ exitCode: 1, output: "bwrap: Can't bind mount\n" });
});

testWith("bwrap")(
  "a check has a /tmp of its own, and reaches the host's port that config opens",
  async () => {
    const { run, scratch, model } = createTree();
    const { url } = await model(() => []);
    const config = { hostServices: [Number(new URL(url).port)] };
    const file = `/tmp/${basename(scratch)}-private`;
    const get = `fetch("${url}").then((response) => console.log(response.statusText))`;
    expect((await run(`touch ${file} && node -e '${get}'`, config)).output).toBe("OK\n");
    expect(existsSync(file)).toBe(false);
  },
);

test("credentials stay out of the environment, also where bwrap cannot make a sandbox", async () => {
  const { run } = createTree();
  const bin = scratchFolder();
  for (const name of ["bwrap", "sandbox-exec"]) {
    writeFiles(bin, { [name]: "#!/bin/sh\necho 'No permissions to create new namespace' >&2; exit 1" });
    chmodSync(join(bin, name), 0o755);
  }
  for (const name of ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "GH_TOKEN", "GITLAB_TOKEN"])
    vi.stubEnv(name, name);
  const command = "echo $ANTHROPIC_API_KEY $CLAUDE_CODE_OAUTH_TOKEN $GH_TOKEN $GITLAB_TOKEN $CI";
  expect((await run(command)).output).toBe("1\n");

  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  expect(await detectConfinement()).toEqual({
    level: "rules",
    reason: expect.stringContaining("No permissions"),
  });
  expect((await run(command, { passEnv: ["GH_TOKEN"] })).output).toBe("GH_TOKEN 1\n");
});

testWith("go")("Go builds with a fresh HOME", async () => {
  const { run } = createTree({ "go.mod": "module m\n\ngo 1.18\n", "m.go": "package m\n" });
  expect(await run("go build ./...")).toMatchObject({ exitCode: 0 });
});

testWith("cargo")("cargo builds in the tree, whatever target folder the user shares", async () => {
  vi.stubEnv("RUSTUP_HOME", process.env.RUSTUP_HOME ?? join(process.env.HOME, ".rustup"));
  const { run, tree, scratch } = createTree({
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\n',
    "src/lib.rs": "",
  });
  vi.stubEnv("CARGO_TARGET_DIR", join(scratch, "shared"));
  vi.stubEnv("CARGO_HOME", undefined);
  expect(await run("cargo check --offline")).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(tree, "target/debug"))).toBe(true);
});

test("registries come from each package manager's own settings", () => {
  const { root, home } = createWorkspace({ ".npmrc": "\uFEFF@acme:registry = https://npm.example.com/\r\n" });
  for (const name of ["CARGO_HOME", "XDG_CONFIG_HOME"]) vi.stubEnv(name, undefined);
  vi.stubEnv("GOPROXY", "https://a.example.com|https://b.example.com,direct");
  writeFiles(home, {
    ".config/pip/pip.conf": "[global]\nextra-index-url =\n  https://u:p@pip.example.com/simple\n",
    ".cargo/config.toml": '[source.mirror]\nregistry = "sparse+https://cargo.example.com/"\n',
    ".m2/settings.xml": "<mirror><id>m</id><url>https://maven.example.com/</url></mirror>",
  });
  expect(registryHosts(root, TOOLCHAINS)).toEqual(
    expect.arrayContaining(["npm", "a", "b", "pip", "cargo", "maven"].map((name) => `${name}.example.com`)),
  );
});

test.each([
  ["Error: EROFS: read-only file system, open '/opt/my data/x.log'", '["/opt/my data"]'],
  ["OSError: [Errno 30] Read-only file system: '/srv/out/x'", '["/srv/out"]'],
  [`EROFS: read-only file system, mkdir '${homedir()}/.node-spawn-wrap-27-e0d40b59789b'`, "HOME=$TMPDIR"],
  ["open /srv/out/x: read-only file system", '["/srv/out"]'],
  [
    "error: failed to create `/srv/out/x`\n\nCaused by:\n  Read-only file system (os error 30)",
    '["/srv/out"]',
  ],
])("finds the refused path in %s", (output, line) => {
  expect(denialHint(output)).toContain(line);
});

test("an ordinary failure, or a write to git's directory, gets no hint", () => {
  expect(denialHint("AssertionError at /srv/a.js")).toBeUndefined();
  expect(denialHint("fatal: Unable to create '/r/.git/index.lock': Read-only file system")).toBeUndefined();
});
