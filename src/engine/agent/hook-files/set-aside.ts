import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { kindOf } from "../../../ecosystems/file-kind.js";
import { changedFiles, restorePaths } from "../../../platform/commits.js";
import { unusedPath } from "../../../platform/files.js";
import { copyEntry, removeFolder } from "../../../platform/folders.js";
import { git, gitList, nulTerminated } from "../../../platform/git.js";
import { lastChange, statsOf } from "../../../platform/real-path.js";
import { newFiles } from "../../../sandbox/commit.js";
import { parseJson } from "../../../text/json.js";
import { someOf } from "../../../text/text.js";
import { listFiles } from "../../../verify/changes.js";
import type { ActiveRun } from "../../active-run.js";
import { ShellNotes } from "./shell-notes.js";

const notesSchema = z.object({
  version: z.literal(1),
  /** The commit that the call began from. */
  from: z.string(),
  readOnly: z.boolean(),
  /** Whether a person was there, who may have written any file at any moment. */
  attended: z.boolean().optional(),
  /** What was already changed when the call began, and what the agent's editing tools wrote. */
  own: z.array(z.string()),
  /** When the user's hooks were running. A kill leaves the last without an end. */
  spans: z.array(z.object({ from: z.number(), to: z.number().optional() })),
  /** When Claude Code was exiting. It does not report the hooks that it runs then. */
  exit: z.object({ from: z.number(), to: z.number() }).optional(),
});
export type CallNotes = z.infer<typeof notesSchema>;

/** The kernel stamps files by a clock that is up to one tick behind. */
const TICK_MS = 10;
/** A hook can write before a busy Claude Code reports its start, or leave the writing to a background job. */
const MARGIN_MS = 1000;
/** How long a hook can outlive a cst that was killed. */
const AFTER_KILL_MS = 5000;

export function notesPath(run: ActiveRun): string {
  return run.path("hook-notes.json");
}

/**
 * Moves what only the user's hooks wrote in the last call to the archive, and puts tracked files back. A file is
 * a hook's if it was last written while one ran and the agent did not write it. In doubt, it is work.
 * Gives the files that changed during the call though neither the agent nor a hook wrote them.
 */
export async function setAsideHookFiles(run: ActiveRun): Promise<string[]> {
  const path = notesPath(run);
  if (!existsSync(path)) return [];
  const notes = notesSchema.safeParse(parseJson(readFileSync(path, "utf8"))).data;
  const shell = new ShellNotes(run.state.sandbox.worktree);
  const found = notes && (await sortFiles(run, notes, shell));
  if (notes && found?.byHooks.length) await setAside(run, found.byHooks, notes.from);
  shell.remove();
  rmSync(path);
  return found?.byOthers ?? [];
}

/** The files that differ from a commit, also where a hook has staged or committed them. */
export async function changedSince(tree: string, commit: string): Promise<string[]> {
  const diff = ["diff", "--name-only", "--no-renames", "--ignore-submodules=all", "-z", commit, "--"];
  const paths = (await Promise.all([gitList(tree, diff), newFiles(tree)])).flat();
  return [...new Set(paths)].filter((path) => !path.endsWith("/"));
}

async function sortFiles({ state }: ActiveRun, notes: CallNotes, shell: ShellNotes) {
  const tree = state.sandbox.worktree;
  // What was committed during a conversation may be the person's commit, which is not cst's to take apart.
  const committed = notes.attended ? await changedFiles(tree, notes.from, "HEAD") : [];
  const own = new Set([...notes.own, ...shell.written(), ...committed]);
  const sawAll = !notes.attended && (notes.readOnly || shell.sawAll);
  const known = new Set(state.hookFiles?.files);
  const isFromHook = (file: string) => {
    // Setting the agent's source aside would be worse than committing a hook's log.
    const isSource = kindOf(file) === "source";
    if (own.has(file) || (isSource && !sawAll)) return false;
    const isLenient = sawAll && !isSource;
    if (isLenient && known.has(file)) return true;
    const time = lastChange(join(tree, file));
    const margin = isLenient ? MARGIN_MS : 0;
    return (
      notes.spans.some((span) => isWithin(span, time, margin)) || (notes.exit && isWithin(notes.exit, time))
    );
  };
  const changed = await changedSince(tree, notes.from);
  const byHooks = changed.filter(isFromHook);
  const byOthers = sawAll ? changed.filter((file) => !own.has(file) && !byHooks.includes(file)) : [];
  if (byHooks.length === 0 || notes.readOnly) return { byHooks, byOthers };
  // A formatter may go over what the agent wrote in an earlier round.
  const earlier = new Set(await changedFiles(tree, state.base.commit, notes.from));
  return { byHooks: byHooks.filter((file) => !earlier.has(file)), byOthers };
}

export function isWithin(
  { from, to = from + AFTER_KILL_MS }: CallNotes["spans"][number],
  time: number,
  margin = 0,
): boolean {
  return from - TICK_MS - margin <= time && time < to + 1 + margin;
}

async function setAside(run: ActiveRun, files: string[], from: string): Promise<void> {
  const { state, repository } = run;
  const tree = state.sandbox.worktree;
  const archive = join(repository.stateDir, "archive", "hook-files", state.id);
  const folder = unusedPath(join(archive, `call-${state.calls.length}`));
  for (const file of files.filter((each) => statsOf(join(tree, each)))) {
    await copyEntry(join(tree, file), join(folder, file), { verbatimSymlinks: true });
    await removeFolder(join(tree, file));
  }
  // A hook that commits has put its files in the history too. The rest of its commit stays staged.
  const committed = new Set(await changedFiles(tree, from, "HEAD"));
  if (files.some((file) => committed.has(file))) await git(tree, ["reset", "--soft", from]);
  await git(tree, ["update-index", "--force-remove", "-z", "--stdin"], { input: nulTerminated(files) });
  const tracked = await listFiles(tree, from);
  const restored = files.filter((file) => tracked.has(file));
  if (restored.length > 0) await restorePaths(tree, from, restored, { worktree: true });
  const known = new Set(state.hookFiles?.files);
  const fresh = files.filter((file) => !known.has(file));
  run.stage({ type: "updated", fields: { hookFiles: { files: [...known, ...fresh], keptIn: archive } } });
  if (fresh.length > 0)
    run.emit(
      "warn",
      `What your Claude Code hooks wrote to ${someOf(fresh)} is not part of the work. It is kept in ${archive}`,
    );
  run.record();
}
