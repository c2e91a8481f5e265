import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import pLimit from "p-limit";
import { removeFile } from "../../platform/folders.js";
import { supervise } from "../../platform/process.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import type { InstallJob } from "../ecosystem.js";

/** Build caches: results for the user's files that must not be taken for this tree's. */
const CACHES = [".cache", ".vite", ".vite-temp", ".vitest", ".tmp"];
const CLONE = process.platform === "darwin" ? ["-cRPp"] : ["-RPp", "--reflink=auto"];
const WORKERS = Math.min(availableParallelism(), 8);
const MAX_ARGUMENTS = 400;

/** Copies `node_modules` folders so that nothing in the copies leads back to the user's checkout. */
export async function copyPackages(job: InstallJob, folders: string[]): Promise<void> {
  const limit = pLimit(WORKERS);
  const run = (argv: string[], cwd: string, onLine?: (line: string) => void) =>
    limit(async () => {
      const ran = await supervise(argv, {
        cwd,
        env: process.env,
        signal: job.signal,
        onLine,
        stderrOnly: true,
      });
      const hint = "Check that the disk has room and that you may read these files.";
      job.expectSuccess(`Copying ${cwd}`, ran, hint);
    });

  const repairs: (() => void)[] = [];
  const tasks = folders.flatMap((folder) => {
    const from = realpathSync(join(job.source, folder));
    const to = join(job.tree, folder);
    const find = ["find", ".", "-type", "l", "-o", "-type", "f", "-path", "*/.bin/*"];
    return [
      ...batches(from, to).map(({ cwd, names, target }) =>
        run(["cp", ...CLONE, "--", ...names, target], cwd),
      ),
      run(find, from, (name) => repairs.push(() => repoint(job, { from, to }, name))),
    ];
  });
  // No copy may still be writing when a failure is reported.
  for (const result of await Promise.allSettled(tasks)) if (result.status === "rejected") throw result.reason;
  for (const repair of repairs) repair();
}

/** Splits a folder into `cp` calls, more than there are workers because packages differ widely in size. */
function batches(cwd: string, target: string): { cwd: string; names: string[]; target: string }[] {
  mkdirSync(target, { recursive: true });
  const entries = readdirSync(cwd, { withFileTypes: true }).filter(({ name }) => !CACHES.includes(name));
  const stores = entries.filter((entry) => entry.isDirectory() && /^\.(pnpm|bun|store)$/.test(entry.name));
  const names = entries.filter((entry) => !stores.includes(entry)).map(({ name }) => name);
  const count = Math.max(
    Math.min(Math.ceil(names.length / 8), WORKERS * 3),
    Math.ceil(names.length / MAX_ARGUMENTS),
  );
  return [
    ...Array.from({ length: count }, (_, batch) => ({
      cwd,
      target,
      names: names.filter((_, index) => index % count === batch),
    })),
    ...stores.flatMap(({ name }) => batches(join(cwd, name), join(target, name))),
  ];
}

/** Aims a copied link or launcher at the tree if it led into the checkout, and otherwise where it led before. */
function repoint(
  { source, tree }: InstallJob,
  { from, to }: { from: string; to: string },
  name: string,
): void {
  const copy = join(to, name);
  const stats = lstatSync(copy, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isSymbolicLink()) {
    // pnpm's launchers are scripts that hold an absolute NODE_PATH.
    const bytes = readFileSync(copy);
    if (bytes.subarray(0, 2).toString() === "#!" && bytes.includes(`${source}/`))
      writeFileSync(
        copy,
        bytes.toString().replaceAll(`${source}/`, () => `${tree}/`),
      );
    return;
  }
  const link = readlinkSync(copy);
  const named = resolve(dirname(join(from, name)), link);
  const target = isInside(from, named) || isInside(source, named) ? named : realTarget(named);
  const twin = isInside(from, target)
    ? join(to, relative(from, target))
    : isInside(source, target) && join(tree, relative(source, target));
  if (resolve(dirname(copy), link) === (twin || target)) return;
  removeFile(copy);
  symlinkSync(twin ? relative(dirname(copy), twin) : target, copy);
}
