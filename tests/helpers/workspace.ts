import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { onTestFinished, vi } from "vitest";
import { startScriptedModel } from "../../src/claude/scripted-model.js";
import { claudeFolder, projectRoot } from "./programs.js";

/** Writes files below `root`; null deletes one, and an object is written as JSON. */
export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path);
    else
      writeFileSync(
        path,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
      );
  }
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "cst-test-")));
  onTestFinished(async () => {
    // Go makes its module cache read-only.
    execaSync("chmod", ["-R", "u+w", path], { reject: false });
    // A program whose terminal was just closed may still be writing its last files.
    await vi.waitFor(() => rmSync(path, { recursive: true, force: true }), {
      timeout: 30_000,
      interval: 200,
    });
  });
  return path;
}

/**
 * A real repository with `files` committed, and a scratch HOME. Commands run with an environment that
 * holds nothing of the machine's user; code called in this process sees the same HOME.
 */
export function createWorkspace(
  files = { "README.md": "# Sample\n" },
  { folder = "project", branch = "main" } = {},
) {
  const scratch = scratchFolder();
  const root = join(scratch, folder);
  const home = join(scratch, "home");
  mkdirSync(root, { recursive: true });
  writeFiles(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  const env = {
    PATH: [claudeFolder, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    CST_HOME: join(home, ".cst"),
    // Shared, so that each test does not compile cst anew.
    CST_CODE_CACHE: join(projectRoot, "node_modules/.cache/cst"),
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_update_notifier: "false",
    // Until a script is set, a model call can only fail.
    ANTHROPIC_BASE_URL: "http://127.0.0.1:0",
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  for (const name of ["HOME", "CST_HOME"]) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());

  const workspace = {
    scratch,
    root,
    home,
    env,
    git: (...args) => execaSync("git", args, { cwd: root, env, extendEnv: false }).stdout,
    write: (changes) => writeFiles(root, changes),
    read: (name) => readFileSync(join(root, name), "utf8"),
    commit(changes, message = "Change") {
      workspace.write(changes);
      workspace.git("add", "-A");
      workspace.git("commit", "-q", "--allow-empty", "-m", message);
      return workspace.git("rev-parse", "HEAD");
    },
    /** Starts the built cst. The result never rejects, and can be signalled before it is awaited. */
    cst: (args, options = {}) =>
      execa(process.execPath, [join(projectRoot, "bin/cst.js"), ...args], {
        cwd: root,
        extendEnv: false,
        reject: false,
        ...(options.input === undefined && { stdin: "ignore" }),
        ...options,
        env: { ...env, ...options.env },
      }),
    /** Runs cst with `--json`, and adds the parsed output as `json`. */
    async cstJson(args, options = {}) {
      const { exitCode, stdout, stderr } = await workspace.cst([...args, "--json"], options);
      if (!stdout) throw new Error(`cst printed no JSON (exit ${exitCode}): ${stderr}`);
      return { exitCode, stderr, json: JSON.parse(stdout) };
    },
    /** Points Claude Code at a scripted model for the rest of the test. */
    async model(script) {
      const model = await startScriptedModel(script);
      onTestFinished(model.close);
      Object.assign(env, model.env);
      return model;
    },
  };
  workspace.git("init", "-q", "-b", branch);
  if (files) workspace.commit(files, "Start");
  return workspace;
}
