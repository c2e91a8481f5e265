import { cpSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CHECK, scenario, TASK } from "../helpers/agents.js";
import { projectRoot } from "../helpers/programs.js";
import { createWorkspace } from "../helpers/workspace.js";

const INSTALL_MS = 600_000;

// npm keeps this machine's registry and cache, but nothing from the `npm test` that started us.
const npmEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  ),
  HOME: homedir(),
  npm_config_prefer_offline: "true",
};
const npm = (cwd, ...args) => execa("npm", args, { cwd, env: npmEnv, extendEnv: false });

/** The project's files as they are now, committed in a repository of their own. */
async function freshClone() {
  const clone = createWorkspace(null, { folder: "cst" });
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: projectRoot,
  });
  for (const file of stdout.split("\0").filter(Boolean))
    cpSync(join(projectRoot, file), join(clone.root, file));
  clone.commit({});
  return clone;
}

async function expectMainJob(prefix) {
  const w = await scenario();
  const { stdout } = await execa(join(prefix, "bin/cst"), ["compose", TASK, ...CHECK, "--json"], {
    cwd: w.root,
    env: { ...w.env, CST_CODE_CACHE: undefined },
    extendEnv: false,
  });
  expect(readdirSync(join(w.home, ".cst/cache/code"))).toHaveLength(1);
  expect(JSON.parse(stdout).outcome).toBe("verified");
}

test("a fresh clone runs the demo, and its tarball runs the main job", { timeout: INSTALL_MS }, async () => {
  const { root, scratch, home } = await freshClone();
  await npm(root, "ci");

  // With no claude on PATH and no key.
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, TMPDIR: scratch };
  const { all } = await execa("node", ["bin/cst.js", "demo"], {
    cwd: root,
    env,
    extendEnv: false,
    all: true,
  });
  expect(all).toMatch(/scripted model[\s\S]*✗ node --test fails[\s\S]*✗ test gone[\s\S]*VERIFIED/);

  await npm(root, "pack", "--pack-destination", scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  const prefix = join(scratch, "prefix");
  await npm(scratch, "install", "--global", "--prefix", prefix, `./${tarball}`);
  const size = async () => Number.parseInt((await execa("du", ["-sk", prefix])).stdout, 10);
  const unused = await size();
  await expectMainJob(prefix);
  expect(await size()).toBe(unused);
  expect(unused).toBeLessThan(8 * 1024);
});

test("installed from a git URL, it runs the main job", { timeout: INSTALL_MS }, async () => {
  const { root, scratch } = await freshClone();
  const prefix = join(scratch, "prefix");
  await npm(scratch, "install", "--global", "--prefix", prefix, `git+file://${root}`);
  await expectMainJob(prefix);
});
