import * as z from "zod";
import { bullets } from "../../text/markdown.js";
import { someLines, someOf } from "../../text/text.js";
import { defineGate } from "../gate.js";

/** An edit that a commit cannot carry. */
export const leftOutSchema = z.object({
  file: z.string(),
  why: z.enum(["submodule", "repository", "marked", "ignored"]),
});
export type LeftOut = z.infer<typeof leftOutSchema>;

const ADVICE = {
  submodule: "commit inside the submodule",
  repository: "delete the inner .git folder, or make it a submodule",
  marked: "unmark with git update-index --no-assume-unchanged and --no-skip-worktree",
  ignored: "",
};

export const leftOutGate = defineGate({
  title: "Left out",
  schema: z.array(leftOutSchema),
  rows(found, { purpose }) {
    if (found.length === 0) return [];
    const text = `in no commit: ${someOf(found.map(describeLeftOut))}`;
    if (purpose === "run") return [{ level: needingPerson(found).length > 0 ? "decide" : "note", text }];
    // In a user's own checkout, marked files and inner repositories are most often there on purpose.
    return [{ level: found.some(isInSubmodule) ? "fail" : "note", text }];
  },
  objection: (found) => ({
    code: "edits-left-out",
    reason: "the checks ran without the uncommitted edits in a submodule",
    reasonFor: { run: `no commit holds ${someOf(needingPerson(found).map(describeLeftOut))}` },
  }),
  deadEnd(found, worktree) {
    const edits = needingPerson(found);
    if (edits.length === 0) return undefined;
    const steps = [...new Set(edits.map(({ why }) => ADVICE[why]))].join("; ");
    return {
      code: "edits-left-out",
      reason: `No commit holds ${someOf(edits.map(describeLeftOut))}.`,
      hint: `In ${worktree}, undo these edits or have them committed (${steps}). Then resume.`,
    };
  },
  followUp: (found) => ({
    "Edits that the commit does not hold": bullets(someLines(found.map(describeLeftOut), 50)),
    "What to do": [
      "The checks, the reviewer and the user get only the commit.",
      "If the task needs one of these, put the change where git tracks it: move the file, un-ignore it, or delete an inner .git folder that you made.",
      "Undo those that it does not need; ignored build output may stay.",
      "If the change can only be made where it is, leave it and say so: a person will have to commit it.",
    ].join(" "),
  }),
  forReviewer: (found) => ({
    "Files that you can read, but that the commit does not hold": bullets(
      someLines(found.map(describeLeftOut), 20),
    ),
  }),
});

export function isInSubmodule({ why }: LeftOut): boolean {
  return why === "submodule";
}

export function describeLeftOut({ file, why }: LeftOut): string {
  const reasons = {
    submodule: "uncommitted in a submodule",
    repository: "a git repository of its own",
    marked: "marked assume-unchanged or skip-worktree",
    ignored: "ignored by git",
  };
  return `${file} (${reasons[why]})`;
}

/** Only a person can commit these. Ignored files are left out, since a project ignores files on purpose. */
function needingPerson(found: readonly LeftOut[]): LeftOut[] {
  return found.filter(({ why }) => why !== "ignored");
}
