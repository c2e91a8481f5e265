/** An expected failure: what happened, and what the user can do next. */
export class CstError extends Error {
  constructor(
    /** Stable and kebab-case; scripts read it from `--json` output. */
    readonly code: string,
    message: string,
    readonly hint: string,
    /** 2 is wrong usage, config or set-up; 1 is work that was tried and failed. */
    readonly exitCode: 1 | 2 = 2,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** For a `catch` that deals with expected failures. Any other error is a bug, and is thrown on. */
export function asExpected(error: unknown): CstError {
  if (error instanceof CstError) return error;
  throw error;
}

/** For a `.catch` where an expected failure only means that there is no answer; with `codes`, only such a one. */
export function tolerating(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    const { code } = asExpected(error);
    if (codes.length > 0 && !codes.includes(code)) throw error;
  };
}

/** What `work` gives, or the expected failure that it throws. */
export function orFailure<T>(work: () => T): T | CstError {
  try {
    return work();
  } catch (error) {
    return asExpected(error);
  }
}

/** For work that comes before any spend: whatever fails in it is a fault of the set-up. */
export function asSetUp<T>(work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    const { code, message, hint } = asExpected(error);
    throw new CstError(code, message, hint, 2);
  });
}

/** For a command line that cannot be carried out as it is. */
export function usageError(message: string, hint: string): CstError {
  return new CstError("usage", message, hint);
}

/** For two flags or arguments that exclude each other. */
export function bothGiven(one: string, other: string): CstError {
  return usageError(`There is both ${one} and ${other}.`, "Give one of the two.");
}

/** An unset shell variable must not turn into a check that always passes, or a pattern for everything. */
export function refuseBlank(flag: string, ...values: (string | undefined)[]): void {
  if (values.some((value) => value?.trim() === ""))
    throw usageError(`${flag} is empty.`, "Give it a value, or leave it out.");
}

/** What `look` finds, or undefined if it throws: for a look whose failure only means that nothing is there. */
export function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
