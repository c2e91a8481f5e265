import { existsSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { quote } from "shlex";
import { digestOf } from "../../platform/digest.js";
import { orNothing } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import type { InstallJob } from "../ecosystem.js";
import { openProject } from "../project.js";
import { copyPackages } from "./copy.js";
import { YARN_FILES } from "./node-modules.js";
import {
  type InstallRoot,
  installRootAt,
  installRoots,
  lockedPackages,
  type PackageManager,
  packageAt,
  packageManagerOf,
  rangesOf,
} from "./package-json.js";

const INSTALL_FILES = [
  ...["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "pnpm-workspace.yaml"],
  ...["yarn.lock", "bun.lock", "bun.lockb", "patches/*.patch"],
];

/** Copies the user's packages where they fit this tree's manifests, and installs where they do not. */
export async function provideNode(job: InstallJob): Promise<string[]> {
  const done: string[] = [];
  for (const root of installRoots(openProject(job.tree), job.files))
    done.push(...(await provideRoot(job, root)));
  return done;
}

async function provideRoot(job: InstallJob, { root, packages }: InstallRoot): Promise<string[]> {
  const { source, tree } = job;
  const hasPackages = (checkout: string) =>
    ["node_modules", ".pnp.cjs"].some((name) => existsSync(join(checkout, root, name)));
  // A project in a subfolder that the user never installed is an example or a docs site.
  if (root !== "." && !hasPackages(source)) return [];
  const part = `node:${root}`;
  const digest = installDigest(tree, root);
  const before = job.provided.parts[part]?.digest;
  if (before === digest && hasPackages(tree)) return [];

  const modules = packages.map((folder) => join(folder, "node_modules"));
  const yarnFiles = existsSync(join(tree, root, ".yarnrc.yml"))
    ? YARN_FILES.map((name) => join(root, name))
    : [];
  const paths = await job.freePaths([...modules, ...yarnFiles]);
  // Some projects commit their packages.
  if (!paths.includes(join(root, "node_modules"))) return [];
  const folders = modules.filter((folder) => paths.includes(folder));
  const fits = installDigest(source, root) === digest && isInstalled(source, { root, packages });

  const done = await job.setAside(folders);
  return job.provided.make(part, digest, paths, async () => {
    // An install goes on from the last finished one, or from the user's packages, and fetches only the rest.
    if (fits || before === undefined || !hasPackages(tree)) {
      await Promise.all(folders.map((folder) => rm(join(tree, folder), { recursive: true, force: true })));
      const present = folders.filter((folder) => existsSync(join(source, folder)));
      await copyPackages(job, present);
      if (present.length > 0) done.push(`copied ${join(root, "node_modules")}`);
    }
    if (fits) return done;
    const command = installCommand(join(tree, root));
    await job.run(
      root === "." ? command : `cd ${quote(`./${root}`)} && ${command}`,
      "Fix what the package manager names. If the install works in your checkout, run it there and cst will copy the result.",
    );
    return [...done, `ran ${command}`];
  });
}

/** Each leaves the manifests and the lockfile as they are, and creates no lockfile. */
function installCommand(folder: string): string {
  const commands: Record<PackageManager, string> = {
    npm: "npm install --no-save --include=dev --prefer-offline --no-audit --no-fund",
    pnpm: `pnpm install --prefer-offline ${existsSync(join(folder, "pnpm-lock.yaml")) ? "--frozen-lockfile" : "--no-lockfile"}`,
    yarn: "yarn install --prefer-offline --pure-lockfile",
    "yarn@berry": "yarn install --immutable",
    bun: "bun install --no-save",
  };
  return commands[packageManagerOf(folder)];
}

/** Equal for two checkouts when an install would give the same result in both. Trees store it. */
function installDigest(checkout: string, root: string): string {
  const project = openProject(checkout);
  const [top, ...members] = installRootAt(project, root).packages.map((folder) => {
    const { name, bin, version: _version, scripts: _scripts, ...install } = packageAt(checkout, folder);
    return [folder, install, { name, bin }];
  });
  const files = project.within(root).glob(INSTALL_FILES);
  return digestOf([
    top?.[1],
    members,
    files.map((name) => [name, readFileSync(join(checkout, root, name), "latin1").replaceAll("\r\n", "\n")]),
  ]);
}

/** False when a checkout was never installed, or its manifests have moved on since, as after a pull. */
function isInstalled(checkout: string, { root, packages }: InstallRoot): boolean {
  if (!existsSync(join(checkout, root, "node_modules"))) return false;
  const lock = orNothing(() =>
    new TextDecoder().decode(readFileSync(join(checkout, root, "package-lock.json"))),
  );
  const locked = lockedPackages(parseJson(lock ?? ""));
  const current = (name: string) => {
    const wanted = locked(`node_modules/${name}`)?.version;
    const found = packageAt(checkout, root, "node_modules", name).version;
    return !wanted || !found || wanted === found;
  };
  return packages.every((folder) => {
    const manifest = packageAt(checkout, folder);
    const present = (name: string) =>
      [folder, root].some((base) => existsSync(join(checkout, base, "node_modules", name)));
    return Object.keys(rangesOf(manifest)).every(
      (name) => name in manifest.optionalDependencies || (present(name) && current(name)),
    );
  });
}
