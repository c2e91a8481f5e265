import {
  describeLargeFile,
  describeSecret,
  failedChecks,
  filesOf,
  LARGE_FILES_ADVICE,
} from "../../../evidence/evidence.js";
import { openFindings } from "../../../runs/findings.js";
import { type Halt, halt } from "../../../runs/halt.js";
import type { Round, Run } from "../../../runs/schema.js";
import { clip, plural, someOf } from "../../../text/text.js";

const SAME_FAILURES = 3;

/** Why another round would only spend money, if it would. */
export function stallOf(state: Run, round: Round): Halt | undefined {
  if (round.result === "question" || round.result === "approved") return undefined;
  // cst has folded the commits that it may; the developer cannot rewrite the others.
  const buried = round.verification?.secrets.filter(({ onlyIn }) => onlyIn) ?? [];
  if (buried.length > 0) {
    return halt(
      "blocked",
      "secret-in-history",
      `A secret is in the branch's history: ${someOf(buried.map(describeSecret))}.`,
      {
        hint: `Revoke it if it was pushed. Then rewrite those commits in ${state.sandbox.worktree} (git rebase -i), and resume.`,
      },
    );
  }
  if (round.largeFiles?.some(({ onlyIn }) => onlyIn)) {
    return halt(
      "blocked",
      "large-file-in-history",
      `A very large file is in the branch's history: ${someOf(round.largeFiles.map(describeLargeFile))}.`,
      {
        hint: `${LARGE_FILES_ADVICE}\nRewrite those commits in ${state.sandbox.worktree} (git rebase -i), and resume.`,
      },
    );
  }
  const stalled = (what: string) =>
    halt("failed", "stalled", `Stalled: ${what}, and ${describeObjection(state)}.`);
  if (round.result === "stalled") {
    if (round.author === "person") return halt("failed", "no-change", "The branch holds no change to judge.");
    if (state.rounds.some(({ verification }) => verification)) {
      return stalled(
        `round ${round.number} ${round.commit === round.from ? "changed nothing" : "left no change"}`,
      );
    }
    const said = round.report?.summary ? ` It said: ${clip(round.report.summary, 300)}` : "";
    return halt("failed", "no-change", `Stalled: the developer made no change.${said}`);
  }
  // Undoing a test edit on request goes back to earlier code, rightly.
  if (round.author === "person" || round.note || round.justification) return undefined;

  const earlier = state.rounds.filter((other) => other !== round && other.step === round.step);
  const twin = earlier.find(({ tree, result }) => tree === round.tree && result === round.result);
  if (twin) return stalled(`round ${round.number} went back to the code of round ${twin.number}`);
  const recent = [...earlier, round].slice(-SAME_FAILURES).map(failureSignature);
  if (recent.length === SAME_FAILURES && recent[0] && recent.every((signature) => signature === recent[0])) {
    return stalled(`${SAME_FAILURES} rounds in a row failed in the same way`);
  }
  return undefined;
}

/** What still stands against the work, as the end of a sentence. */
export function describeObjection(state: Run): string {
  const { largeFiles } = state.rounds.findLast(({ result }) => result) ?? {};
  if (largeFiles) return `very large files are added: ${someOf(largeFiles.map(describeLargeFile))}`;
  const { verification, review } = state.rounds.findLast((round) => round.verification) ?? {};
  if (verification?.protectedPaths.length)
    return `protected paths are changed (${someOf(verification.protectedPaths)})`;
  if (verification?.secrets.length)
    return `secrets are added: ${someOf(verification.secrets.map(describeSecret))}`;
  const [failing] = failedChecks(verification?.checks ?? []);
  if (failing) return `the check \`${failing.command}\` still fails`;
  const open = openFindings(state, review).length;
  if (open > 0) return `the review has ${plural(open, "open finding")}`;
  if (state.head === state.base.commit) return "the branch holds no change";
  const changed = filesOf(verification?.testChanges ?? []);
  return changed.length > 0 ? `tests were changed (${someOf(changed)})` : "the work is not verified";
}

/** The checks' output without what differs on every run, such as timings. */
function failureSignature({ verification }: Round): string {
  return failedChecks(verification?.checks ?? [])
    .map(({ excerpt }) =>
      excerpt.replace(/duration_ms\W+[\d.]+|[\d.]+\s?(ms|s|seconds?)\b|\d\d:\d\d:\d\d|0x[\da-f]+/gi, ""),
    )
    .join("");
}
