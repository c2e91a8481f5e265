import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { execaSync } from "execa";

const projectRoot = join(import.meta.dirname, "..");

export const cstPath = join(projectRoot, "bin/cst.js");
export const claudePath = join(
  projectRoot,
  `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
);

export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
}

const scratchFolders = [];
process.on("exit", () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true, force: true });
});

/** A repository with `files` committed and a scratch HOME, removed on exit. Pass `options` to execa. */
export function workspace(files, moreEnv = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cst-bench-")));
  scratchFolders.push(scratch);
  const [root, home] = [join(scratch, "project"), join(scratch, "home")];
  writeFiles(home, { ".gitconfig": "[user]\nname = Bench\nemail = bench@example.com\n" });
  writeFiles(root, files);
  const env = {
    PATH: [dirname(claudePath), dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    // Shared, so that a new HOME does not make each timed run a first use of cst.
    CST_CODE_CACHE: join(import.meta.dirname, "../node_modules/.cache/cst"),
    ...moreEnv,
  };
  const options = { cwd: root, env, extendEnv: false };
  const git = (...args) => execaSync("git", args, options).stdout;
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", "Start");
  return { scratch, root, home, options, git };
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Prints a ratio beside its target. A miss makes the benchmark exit 1. */
export function report(name, ratio, target, detail) {
  const met = ratio <= target;
  if (!met) process.exitCode = 1;
  console.log(`${met ? "ok  " : "MISS"} ${name}: ${ratio.toFixed(2)}x (target ${target}x); ${detail}`);
}

/** In milliseconds, for work that is all in this process. Other programs cannot blur it. */
export async function cpuTime(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
