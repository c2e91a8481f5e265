import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";

const CST = join(import.meta.dirname, "../../bin/cst.js");
const TRIPWIRE = join(import.meta.dirname, "tripwire.cjs");
const CLAUDE = dirname(
  createRequire(import.meta.url).resolve(
    `@anthropic-ai/claude-code-${process.platform}-${process.arch}/package.json`,
  ),
);
const HUNG_MS = 300_000;

/** Where cases play: a project and a HOME on a small disk, and copies of prepared states beside it. */
export class Stage {
  constructor(scratch, modelEnv) {
    this.scratch = scratch;
    this.disk = join(scratch, "disk");
    this.home = join(this.disk, "home");
    this.filler = join(this.disk, "filler");
    this.env = {
      PATH: [CLAUDE, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: this.home,
      CST_CODE_CACHE: join(import.meta.dirname, "../../node_modules/.cache/cst"),
      TMPDIR: join(this.disk, "tmp"),
      GIT_CONFIG_NOSYSTEM: "1",
      ...modelEnv,
    };
  }

  /** Empties the disk, then fills it with a saved state or a new repository. */
  reset(saved) {
    for (const name of readdirSync(this.disk)) rmSync(join(this.disk, name), { recursive: true });
    this.root = join(this.disk, "project");
    if (saved) return void execFileSync("cp", ["-a", `${join(this.scratch, saved)}/.`, this.disk]);
    for (const folder of [this.root, this.env.TMPDIR]) mkdirSync(folder);
    this.write({ ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" }, this.home);
    this.git("init", "-q", "--template=", "-b", "main");
  }

  /** A state is always restored to the path that it was made at, so the paths in it hold. */
  save(name) {
    execFileSync("cp", ["-a", this.disk, join(this.scratch, name)]);
  }

  write(files, folder = this.root) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  }

  commit(files) {
    this.write(files);
    this.git("add", "--", ...Object.keys(files));
    this.git("commit", "-qm", "Change", "--", ...Object.keys(files));
  }

  run(program, args, cwd = this.root) {
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: "0" };
    return spawnSync(program, args, { cwd, env, encoding: "utf8" });
  }

  git(...args) {
    const { status, stdout, stderr } = this.run("git", args);
    if (status !== 0) throw new Error(`git ${args.join(" ")}: ${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  /** The folders of the sandboxes, found without cst or git. */
  worktrees() {
    const below = (folder) =>
      existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
    return below(join(this.home, ".cst/worktrees")).flatMap(below);
  }

  /** Runs the built cst with `--json`. `trap` tells the tripwire when and how to strike. */
  async cst(args, trap = {}) {
    const report = join(this.scratch, "tripwire.json");
    writeFileSync(report, "{}");
    const { exitCode, signal, stdout, stderr, timedOut } = await execa(
      process.execPath,
      ["--require", TRIPWIRE, CST, ...args, "--json"],
      {
        ...{ cwd: this.root, stdin: "ignore", detached: true, reject: false, extendEnv: false },
        ...{ timeout: HUNG_MS, killSignal: "SIGKILL" },
        env: { ...this.env, SOAK_TRIPWIRE: JSON.stringify({ ...trap, report }) },
      },
    );
    if (timedOut) throw new Error(`cst ${args.join(" ")} hung:\n${stderr}`);
    const json = stdout ? JSON.parse(stdout) : undefined;
    return { args, exitCode, signal, stderr, json, ...JSON.parse(readFileSync(report, "utf8")) };
  }

  /** Every live process that has this stage's HOME. */
  processes() {
    return readdirSync("/proc").flatMap((pid) => {
      try {
        if (!/^\d+$/.test(pid) || !readFileSync(`/proc/${pid}/environ`).includes(`HOME=${this.home}\0`))
          return [];
        return {
          pid: Number(pid),
          command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " "),
        };
      } catch {
        // It has just ended, or is another user's.
        return [];
      }
    });
  }
}
