import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { gitDirOf } from "../../platform/find-root.js";
import { readState, writeState } from "../../platform/state.js";

/** From and to, in milliseconds. */
export type TimeSpan = [number, number];
export const spanSchema = z.tuple([z.number(), z.number()]);

const activitySchema = z.object({
  version: z.literal(1),
  /** When an agent was running a build, an install or the tests, and nothing else. */
  builds: z.array(spanSchema),
  /** Files of which the checks made an identical copy in their own tree, each with its ctime at that moment. */
  reproduced: z.array(z.tuple([z.string(), z.number()])),
});
type ToolActivity = z.infer<typeof activitySchema>;

/** What cst saw tools do in a tree. It lives in the tree's git directory, which confined code cannot write. */
export function readToolActivity(tree: string): ToolActivity {
  return readState(fileOf(tree), activitySchema) ?? { version: 1, builds: [], reproduced: [] };
}

export function noteBuilds(tree: string, spans: TimeSpan[]): void {
  const activity = readToolActivity(tree);
  const known = new Set(activity.builds.map(([from]) => from));
  const fresh = spans.filter(([from]) => !known.has(from));
  if (fresh.length > 0) save(tree, { ...activity, builds: [...activity.builds, ...fresh] });
}

export function noteReproduced(tree: string, paths: string[]): void {
  if (paths.length === 0) return;
  const activity = readToolActivity(tree);
  const times = new Map(activity.reproduced);
  for (const path of paths) times.set(path, lstatSync(join(tree, path)).ctimeMs);
  save(tree, { ...activity, reproduced: [...times] });
}

export function isDuring(spans: readonly TimeSpan[], time: number): boolean {
  return spans.some(([from, to]) => from <= time && time <= to);
}

/** Whether a file was made within the spans and written at no other time. One that a test only added to was not. */
export function isMadeDuring(spans: readonly TimeSpan[], { birthtimeMs, mtimeMs, ctimeMs }: Stats): boolean {
  // Some file systems keep no time of birth, and a copy may keep its original's time of change.
  const born = birthtimeMs || mtimeMs;
  return isDuring(spans, born) && isDuring(spans, ctimeMs) && (mtimeMs < born || isDuring(spans, mtimeMs));
}

function save(tree: string, activity: ToolActivity): void {
  writeState(fileOf(tree), activity, { spare: true });
}

function fileOf(tree: string): string {
  return join(gitDirOf(tree), "cst-seen.json");
}
