import * as z from "zod";

const testResultSchema = z.object({
  name: z.string(),
  /** The file, where the runner names it. */
  file: z.string().optional(),
  status: z.enum(["passed", "failed", "skipped"]),
});
export type TestResult = z.infer<typeof testResultSchema>;

/** What a check's test runners said that they ran. */
export const reportSchema = z.object({
  /** Some runners name only the tests that fail. */
  tests: z.array(testResultSchema),
  /** Tests that passed or failed; undefined when no known runner spoke. */
  ran: z.number().optional(),
  failed: z.number(),
  /** Whether something failed outside any test, such as a file that does not load. */
  broken: z.boolean(),
  /** Files that node:test passed whole, having heard from no test inside them. */
  hollow: z.array(z.string()),
  /** How many files it failed whole. Like the hollow ones, each is in `ran` without being a test. */
  failedFiles: z.number().optional(),
});
export type Report = z.infer<typeof reportSchema>;

export function keyOf({ file, name }: TestResult): string {
  return `${file ?? ""}\0${name}`;
}

export function keysOf(report: Report, ...statuses: TestResult["status"][]): Set<string> {
  return new Set(report.tests.filter(({ status }) => statuses.includes(status)).map(keyOf));
}
