import picomatch from "picomatch";
import { quote } from "shlex";
import * as z from "zod";
import { bullets } from "../../text/markdown.js";
import { clip, plural, someOf } from "../../text/text.js";
import { type Acceptances, defineGate, type GateRow, howToRestore } from "../gate.js";

/** A change to a test, a fixture or a check's configuration that a person has to accept. */
export const testChangeSchema = z.object({
  file: z.string(),
  /** The test's name, where the runner reports results per test. */
  test: z.string().optional(),
  /**
   * - `gone`: deleted, renamed or skipped
   * - `loosened`: the old version fails now, and the new one also passes on the base
   * - `re-pinned`: the old version fails now, and the new one fails on the base
   * - `edited`: the checks fail without this edit, and there are no per-test results to say more
   * - `config`: the checks fail with this configuration as it was at the base
   */
  kind: z.enum(["gone", "loosened", "re-pinned", "edited", "config"]),
  /** One line on what was seen. */
  detail: z.string(),
});
export type TestChange = z.infer<typeof testChangeSchema>;

export const testChangesGate = defineGate({
  title: "Changed tests",
  schema: z.array(testChangeSchema),
  rows(found, { purpose, accepted }) {
    const open = openTestChanges(found, accepted);
    const settled = found.filter((change) => !open.includes(change));
    const files = someOf(filesOf(settled));
    const rows = open.map(rowOf(isLeftToReviewer(open, accepted) ? "note" : "decide"));
    if (files) rows.push({ level: "note", text: `Accepted changes to tests: ${files}`, literal: files });
    // A run's pattern may have accepted changes before they were made, so its user has yet to see them.
    return purpose === "run" ? [...rows, ...settled.map(rowOf("note"))] : rows;
  },
  objection(found, { accepted }) {
    const open = openTestChanges(found, accepted);
    const files = filesOf(open);
    return {
      code: "tests-changed",
      reason: `${plural(open.length, "test change needs", "test changes need")} your decision`,
      reasonFor: {
        run: `tests were changed (${someOf(files)})`,
        merge: "tests were changed, and nobody has accepted that",
      },
      files,
      flags: files.map((file) => `--allow-test-changes ${quote(file)}`),
    };
  },
  shortfall: (found, { accepted }) =>
    openTestChanges(found, accepted).length > 0
      ? { code: "tests-reviewed", reason: "the reviewer tied each changed test to the task" }
      : undefined,
  assurance(found, { purpose }) {
    if (purpose !== "run") return undefined;
    return found.length > 0 ? "you accepted the changed tests" : "no test was weakened";
  },
  followUp: (found, { accepted, base }) => ({
    "Existing tests that it changes": bullets(openTestChanges(found, accepted).map(describeTestChange)),
    "What to do": [
      "A person will have to accept each of these changes. If the task does not require one, undo it and make the original test pass.",
      howToRestore(base),
      "If the task does require it, leave it, and give the reason for each in your summary. Never undo behaviour that the task asks for.",
    ].join(" "),
  }),
  forReviewer: (found, { justification }) => ({
    "Existing tests that were changed":
      found.length > 0 &&
      `${bullets(found.map(describeTestChange))}\n\nGive a must finding for each that the task does not require.${justification ? ` The developer's reason: ${clip(justification, 2000)}` : ""}`,
  }),
  remark: (found, { justification }) => ({
    title: "Reason",
    lines: found?.length && justification ? [justification] : [],
  }),
  progress: ({ tag, text }) => tag && `test ${tag}: ${text}`,
});

/** The changes that a person has accepted neither by a pattern nor one by one. */
export function openTestChanges(changes: readonly TestChange[], accepted: Acceptances): TestChange[] {
  return changes.filter(
    ({ file, test, kind }) =>
      !accepted.testFiles?.some((glob) => covers(glob, file)) &&
      !accepted.testChanges?.some((seen) => seen.file === file && seen.test === test && seen.kind === kind),
  );
}

export function describeTestChange({ file, test, kind, detail }: TestChange): string {
  return `${file}${test ? ` › ${test}` : ""} (${kind}): ${detail}`;
}

/** The files that these changes are in, each once. */
export function filesOf(changes: readonly TestChange[]): string[] {
  return [...new Set(changes.map(({ file }) => file))];
}

function isLeftToReviewer(open: readonly TestChange[], { rePinnedTests = false }: Acceptances): boolean {
  return rePinnedTests && open.every(({ kind }) => kind === "re-pinned");
}

function rowOf(level: GateRow["level"]) {
  return ({ file, test, kind, detail }: TestChange): GateRow => {
    const text = test === undefined ? file : `${file} "${test}"`;
    return { level, text, literal: file, tag: kind, detail, file };
  };
}

/** A person may name the file, a folder above it, or a glob. */
function covers(given: string, file: string): boolean {
  const glob = given.replace(/^\.\/|\/$/g, "");
  if (glob === "") return false;
  const globs = [glob, `${glob}/**`, ...(glob.includes("/") ? [] : [`**/${glob}`])];
  return file === glob || picomatch.isMatch(file, globs, { dot: true });
}
