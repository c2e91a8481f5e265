import { isAccepted } from "../evidence/accept.js";
import type { TestChange } from "../evidence/evidence.js";
import type { Round, Run } from "./schema.js";

/** The round's changed tests that the user has accepted neither by a pattern nor at the terminal. */
export function unacceptedChanges(run: Run, round: Round): TestChange[] {
  const acceptedAtTerminal = ({ file, test, kind }: TestChange) =>
    run.acceptedTestChanges.some((seen) => seen.file === file && seen.test === test && seen.kind === kind);
  return (
    round.verification?.testChanges.filter(
      (change) => !isAccepted(change, run.allowTestChanges) && !acceptedAtTerminal(change),
    ) ?? []
  );
}

/** What the developer said when asked about its changes to tests. */
export function testChangeReason(run: Run): string | undefined {
  return run.rounds.findLast(({ justification }) => justification !== undefined)?.justification;
}
