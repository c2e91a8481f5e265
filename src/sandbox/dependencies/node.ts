import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { quote } from "shlex";
import { copyPackages } from "./copy.js";
import { freePaths, type Job, runStep } from "./job.js";
import { installDigest, isInstalled, manifestOf, type NodeProject } from "./node-projects.js";
import { setAside } from "./set-aside.js";

/** What Yarn 2 and later install beside, or in place of, node_modules. */
export const YARN_FILES = [
  ".pnp.cjs",
  ".pnp.loader.mjs",
  ".yarn/cache",
  ".yarn/unplugged",
  ".yarn/install-state.gz",
];

/** Copies the user's packages where they fit this tree's manifests, and installs where they do not. */
export async function provideNode(job: Job, project: NodeProject): Promise<string[]> {
  const { source, tree, provided } = job;
  const { root, packages } = project;
  const hasPackages = (checkout: string) =>
    ["node_modules", ".pnp.cjs"].some((name) => existsSync(join(checkout, root, name)));
  // A project in a subfolder that the user never installed is an example or a docs site.
  if (root !== "." && !hasPackages(source)) return [];
  const part = `node:${root}`;
  const digest = installDigest(tree, root);
  const before = provided.parts[part]?.digest;
  if (before === digest && hasPackages(tree)) return [];

  const modules = packages.map((folder) => join(folder, "node_modules"));
  const yarnFiles = existsSync(join(tree, root, ".yarnrc.yml"))
    ? YARN_FILES.map((name) => join(root, name))
    : [];
  const paths = await freePaths(job, [...modules, ...yarnFiles]);
  // Some projects commit their packages.
  if (!paths.includes(join(root, "node_modules"))) return [];
  const folders = modules.filter((folder) => paths.includes(folder));
  const fits = installDigest(source, root) === digest && isInstalled(source, project);

  const done = setAside(job, folders);
  return provided.make(part, digest, paths, async () => {
    // An install goes on from the last finished one, or from the user's packages, and fetches only the rest.
    if (fits || before === undefined || !hasPackages(tree)) {
      await Promise.all(folders.map((folder) => rm(join(tree, folder), { recursive: true, force: true })));
      const present = folders.filter((folder) => existsSync(join(source, folder)));
      await copyPackages(job, present);
      if (present.length > 0) done.push(`copied ${join(root, "node_modules")}`);
    }
    if (fits) return done;
    const command = installCommand(tree, root);
    await runStep(
      job,
      root === "." ? command : `cd ${quote(`./${root}`)} && ${command}`,
      "Fix what the package manager names. If the install works in your checkout, run it there and cst will copy the result.",
    );
    return [...done, `ran ${command}`];
  });
}

/** Each leaves the manifests and the lockfile as they are, and creates no lockfile. */
function installCommand(tree: string, root: string): string {
  const has = (...names: string[]) => names.some((name) => existsSync(join(tree, root, name)));
  const declared = manifestOf(tree, root).packageManager;
  const uses = (name: string, ...files: string[]) =>
    declared ? declared.startsWith(`${name}@`) : has(...files);
  if (uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml"))
    return `pnpm install --prefer-offline ${has("pnpm-lock.yaml") ? "--frozen-lockfile" : "--no-lockfile"}`;
  if (uses("yarn", "yarn.lock")) {
    const modern = has(".yarnrc.yml") || /^yarn@(?!1\.)/.test(declared);
    return modern ? "yarn install --immutable" : "yarn install --prefer-offline --pure-lockfile";
  }
  if (uses("bun", "bun.lock", "bun.lockb")) return "bun install --no-save";
  return "npm install --no-save --include=dev --prefer-offline --no-audit --no-fund";
}
