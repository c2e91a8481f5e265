import * as z from "zod";
import { planSchema } from "../../engine/plan/plan.js";
import { MB } from "../../platform/read-text.js";
import { runSchema } from "../../runs/schema.js";

/**
 * A saved run is a git bundle with one ref below this prefix. That commit's parent is the branch's tip, and
 * its tree holds `STATE_FILE` alone.
 */
export const SAVED_REFS = "refs/cst/saved/";
export const STATE_FILE = "state.json";
export const EXTENSION = ".bundle";
export const MAX_STATE_BYTES = 64 * MB;

const COMMIT = /^[0-9a-f]{40}([0-9a-f]{24})?$/;
const NAME = /^[a-z0-9][a-z0-9-]{0,99}$/;

/** A relative path that stays below its folder. */
export function isPlainPath(path: string): boolean {
  return path.split("/").every((part) => !/^(\.{0,2}|\.git)$|[\\\p{Cc}]/iu.test(part));
}

const path = z.string().refine(isPlainPath, "expected a path inside the run's folder");
const files = z.record(path, z.base64());

/** Whatever reaches a path or git's command line is checked here, since anybody may have written the file. */
export const savedSchema = z.object({
  version: z.literal(1),
  run: runSchema
    .refine(({ id, inPlace }) => NAME.test(id) && !inPlace, "expected the name of a run in a sandbox")
    .refine(({ base }) => /^[^-\s]\S*$/.test(base.ref), "expected a branch or a commit as the base")
    .refine(
      ({ calls }) => calls.every(({ session }) => z.uuid().safeParse(session).success),
      "expected session ids",
    )
    .refine(({ calls }) => calls.every(({ spend }) => spend.costUsd >= 0), "expected costs of 0 or more")
    .refine(
      ({ steps }) => steps.flatMap(({ documents = [] }) => documents).every(isPlainPath),
      "expected documents",
    )
    .refine(
      ({ base, head, rounds, steps }) =>
        [
          base.commit,
          head,
          ...rounds.flatMap(({ from, commit }) => [from, commit]),
          ...steps.map(({ from }) => from),
        ].every((commit) => commit === undefined || COMMIT.test(commit)),
      "expected commit ids",
    ),
  /** Config and guidance stay behind: they hold private terms, and commands that run unconfined. */
  plan: planSchema
    .pick({ task: true, cell: true, checks: true, protect: true, steps: true, roles: true })
    .extend({ documents: z.record(path, z.string()) }),
  /** The sandbox's `.cst/work/`, the run's snapshots of it, and its log. */
  documents: files,
  snapshots: files,
  events: z.string(),
  /** The task is only what the user added to the run's ticket, which has to be read again. */
  ticketLeftOut: z.boolean().optional(),
});
export type SavedRun = z.infer<typeof savedSchema>;
