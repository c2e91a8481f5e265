/**
 * Finds a change to the dependencies that replaces the test runner. The second run keeps the work's
 * dependencies, so it cannot see one.
 */
export interface RunnerSwaps {
  /** The paths of the files that say where dependencies come from. */
  files: RegExp;
  /** `programs` are those that the checks start. */
  find(path: string, before: string, after: string, programs: Set<string>): string | undefined;
}

const NOT_A_RELEASE = /=>|\b(path|git|url)\s*=|\s@\s|file:|^\s*-e\s|#egg=/;

/** For files that have each dependency on a line of its own. */
export function swapsByLine(files: RegExp, testLibraries: RegExp): RunnerSwaps {
  const sources = (text: string) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => testLibraries.test(line) && NOT_A_RELEASE.test(line));
  return { files, find: (_path, before, after) => newSource(sources(before), sources(after)) };
}

export function newSource(before: string[], after: string[]): string | undefined {
  const added = after.find((source) => !before.includes(source));
  return added && `takes a test tool from outside the registry: ${added}`;
}
