import * as z from "zod";
import { bullets } from "../../text/markdown.js";
import { matcher } from "../../text/patterns.js";
import { plural, someOf } from "../../text/text.js";
import { defineDiffGate, howToRestore } from "../gate.js";

const ALWAYS_PROTECTED = ["/.cst", "**/.claude/settings*.json"];

/** The changed paths that the config, the task or the handoff protects. */
export const protectedPathsGate = defineDiffGate({
  title: "Protected paths",
  schema: z.array(z.string()),
  readDiff: ({ paths, protectLists }) => protectedAmong(paths, ...protectLists),
  rows(found, { purpose, accepted }) {
    if (found.length === 0) return [];
    const paths = someOf(found, 10);
    // Whoever merges may have made the change by hand, and can allow it.
    const level = accepted.protectedPaths ? "note" : purpose === "merge" ? "decide" : "fail";
    return [{ level, text: `protected paths changed: ${paths}`, literal: paths }];
  },
  objection: (found) => ({
    code: "protected",
    reason: `${plural(found.length, "protected path")} changed`,
    reasonFor: { run: `protected paths are changed (${someOf(found)})` },
    flags: ["--allow-protected"],
  }),
  feedback: (found, { base }) => ({
    "Protected paths that you must restore": `${bullets(found)}\n${howToRestore(base)}`,
  }),
  setback: {
    result: "protected",
    journal: "changed protected paths",
    nextSubject: "Restore the protected paths",
  },
});

export function protectedAmong(paths: readonly string[], ...lists: (readonly string[])[]): string[] {
  // Each list by itself, so that no negation in one can lift another. Case is ignored, as on a Mac.
  const matchers = [ALWAYS_PROTECTED, ...lists].map((patterns) => matcher(patterns, true));
  return paths.filter((path) => !path.startsWith(".cst/work/") && matchers.some((matches) => matches(path)));
}
