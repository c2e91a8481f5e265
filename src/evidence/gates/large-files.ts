import * as z from "zod";
import { bullets } from "../../text/markdown.js";
import { plural, someOf } from "../../text/text.js";
import { defineGate } from "../gate.js";

/** GitHub warns from this size on, and every clone keeps such a file for good. */
export const LARGE_FILE_MB = 50;

/** A file that the work adds, or grows, beyond `LARGE_FILE_MB`. */
export const largeFileSchema = z.object({
  file: z.string(),
  bytes: z.number(),
  /** The commit that added it, when a later one removed it. */
  onlyIn: z.string().optional(),
});
export type LargeFile = z.infer<typeof largeFileSchema>;

export const LARGE_FILES_ADVICE = `Take files over ${LARGE_FILE_MB} MB out of the branch and its history, or keep them in Git LFS. If one belongs in git, list its path under allowLargeFiles in .cst/config.json.`;

export const largeFilesGate = defineGate({
  title: "Large files",
  schema: z.array(largeFileSchema),
  rows(found) {
    const advice = "if one belongs in git, list its path under allowLargeFiles in .cst/config.json";
    return found.length > 0
      ? [{ level: "fail", text: `very large files added: ${listed(found)}`, advice }]
      : [];
  },
  objection: (found) => ({
    code: "large-files",
    reason: `${plural(found.length, "very large file")} added`,
    reasonFor: {
      run: `very large files are added: ${listed(found)}`,
      merge: `very large files are added: ${listed(found)}`,
      push: `the work adds very large files: ${listed(found)}`,
    },
    hint: LARGE_FILES_ADVICE,
  }),
  deadEnd(found, worktree) {
    if (!found.some(({ onlyIn }) => onlyIn)) return undefined;
    return {
      code: "large-file-in-history",
      reason: `A very large file is in the branch's history: ${listed(found)}.`,
      hint: `${LARGE_FILES_ADVICE}\nRewrite those commits in ${worktree} (git rebase -i), and resume.`,
    };
  },
  feedback: (found) => ({
    "Very large files that you must take out": `${bullets(found.slice(0, 50).map(describeLargeFile))}\nNo file may grow beyond ${LARGE_FILE_MB} MB. Delete or shrink them; if a tool writes them, have git ignore them. If the task needs one, report \`blocked\`: the user can list it under allowLargeFiles.`,
  }),
  setback: { result: "large-file", journal: "added very large files", nextSubject: "Remove the large files" },
  allowedByConfig: true,
});

export function describeLargeFile({ file, bytes, onlyIn }: LargeFile): string {
  return `${file} (${Math.ceil(bytes / 2 ** 20)} MB${onlyIn ? `, still in commit ${onlyIn.slice(0, 7)}` : ""})`;
}

function listed(found: readonly LargeFile[]): string {
  return someOf(found.map(describeLargeFile));
}
