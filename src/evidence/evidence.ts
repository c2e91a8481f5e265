import * as z from "zod";

/** One check as cst ran it. */
export const checkResultSchema = z.object({
  command: z.string(),
  /** Null when the check was ended before it exited. */
  exitCode: z.number().nullable(),
  /** `cannot-start` is a missing program or script, or a refused write; `silent` is a check that hit the idle limit. */
  status: z.enum(["passed", "failed", "cannot-start", "silent"]),
  durationMs: z.number(),
  /** The part of the output that explains a failure; empty for a pass. */
  excerpt: z.string(),
  /** The file that holds the output. */
  log: z.string().optional(),
  /** A `shared` check could meet the user's servers, and ran while no other such check did. */
  network: z.enum(["private", "shared"]).optional(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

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

export function describeTestChange({ file, test, kind, detail }: TestChange): string {
  return `${file}${test ? ` › ${test}` : ""} (${kind}): ${detail}`;
}

/** The files that these changes are in, each once. */
export function filesOf(changes: readonly TestChange[]): string[] {
  return [...new Set(changes.map(({ file }) => file))];
}

/** A secret that the work adds. Its value is never recorded. */
const addedSecretSchema = z.object({
  file: z.string(),
  line: z.number(),
  kind: z.string(),
  /** The commit that added it, when a later one removed it: a push would still publish it. */
  onlyIn: z.string().optional(),
});
export type AddedSecret = z.infer<typeof addedSecretSchema>;

export const SECRETS_ADVICE =
  "Take them out of the branch and its history. If one is no secret, list its path under privacy.allowSecrets in .cst/config.json.";

export function describeSecret({ file, line, kind, onlyIn }: AddedSecret): string {
  return `${file}:${line} (${kind}${onlyIn ? `, still in commit ${onlyIn.slice(0, 7)}` : ""})`;
}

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

export function describeLargeFile({ file, bytes, onlyIn }: LargeFile): string {
  return `${file} (${Math.ceil(bytes / 2 ** 20)} MB${onlyIn ? `, still in commit ${onlyIn.slice(0, 7)}` : ""})`;
}

/** An edit that a commit cannot carry. */
export const leftOutSchema = z.object({
  file: z.string(),
  why: z.enum(["submodule", "repository", "marked", "ignored"]),
});
export type LeftOut = z.infer<typeof leftOutSchema>;

export function describeLeftOut({ file, why }: LeftOut): string {
  const reasons = {
    submodule: "uncommitted in a submodule",
    repository: "a git repository of its own",
    marked: "marked assume-unchanged or skip-worktree",
    ignored: "ignored by git",
  };
  return `${file} (${reasons[why]})`;
}

/** What cst itself saw of one commit: conditions 1 to 3 of "verified". */
export const verificationSchema = z.object({
  commit: z.string(),
  checks: z.array(checkResultSchema),
  testChanges: z.array(testChangeSchema),
  protectedPaths: z.array(z.string()),
  secrets: z.array(addedSecretSchema),
  largeFiles: z.array(largeFileSchema).optional(),
  /** Whether the added or edited tests fail on the base; null when there are none or it is unknown. */
  newTestsFailOnBase: z.boolean().nullable(),
});
export type Verification = z.infer<typeof verificationSchema>;

/** `shared` if any of the checks was; null when none says. */
export function networkOf(checks: readonly CheckResult[]): NonNullable<CheckResult["network"]> | null {
  return (checks.find(({ network }) => network === "shared") ?? checks[0])?.network ?? null;
}

export function failedChecks(checks: readonly CheckResult[]): CheckResult[] {
  return checks.filter((check) => check.status !== "passed");
}

/**
 * `os`: writes are confined by the operating system.
 * `rules`: there is no OS sandbox, so the agent's shell is limited to the checks and read-only commands.
 */
export const confinementLevelSchema = z.enum(["os", "rules"]);
export type ConfinementLevel = z.infer<typeof confinementLevelSchema>;
