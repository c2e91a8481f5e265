import { posix } from "node:path";
import * as z from "zod";
import { parseJson } from "../../../text/json.js";
import { someOf } from "../../../text/text.js";
import { type Change, readBlobs } from "../../changes.js";
import type { CheckTree } from "../../check-tree.js";

const ranges = z.record(z.string(), z.string()).optional();
const declaredSchema = z
  .object({ dependencies: ranges, devDependencies: ranges, optionalDependencies: ranges })
  .transform((fields): Record<string, string> => Object.assign({}, ...Object.values(fields)));
const lockSchema = z.object({ packages: z.record(z.string(), z.unknown()) });

/**
 * Says how the work leaves package-lock.json behind its package.json, if it does. The checks run on an
 * ordinary install, which forgives that; `npm ci` in the user's CI would not.
 */
export async function staleLockfile(
  root: string,
  tree: CheckTree,
  changes: readonly Change[],
): Promise<string | undefined> {
  for (const { path, before, after } of changes) {
    if (posix.basename(path) !== "package.json" || !before || !after) continue;
    const folder = posix.dirname(path);
    const lock = lockedFor(tree, folder);
    if (!lock) continue;
    const declared = (text = "") => declaredSchema.safeParse(parseJson(text)).data ?? {};
    const [old, now] = [
      declared((await readBlobs(root, [before])).get(before.id)),
      declared(tree.read(path)),
    ];
    const stale = Object.keys(now).filter(
      (name) => now[name] !== old[name] && now[name] !== lock.ranges[name],
    );
    if (stale.length > 0)
      return `It exited 0, but ${lock.path} does not have what ${path} now asks for (${someOf(stale)}). Run npm install to update it.`;
  }
  return undefined;
}

/** The ranges that the nearest lockfile records for a package or workspace. */
function lockedFor(tree: CheckTree, folder: string) {
  for (let above = folder; ; above = posix.dirname(above)) {
    const path = posix.join(above, "package-lock.json");
    const entry = lockSchema.safeParse(parseJson(tree.read(path) ?? "")).data?.packages[
      posix.relative(above, folder)
    ];
    const ranges = declaredSchema.safeParse(entry).data;
    if (ranges) return { path, ranges };
    if (above === ".") return undefined;
  }
}
