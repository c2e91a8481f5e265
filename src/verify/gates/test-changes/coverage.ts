import { isDeepStrictEqual } from "node:util";
import { type Change, type Edit, listFiles, readBlobs } from "../../changes.js";
import type { CheckRun } from "../../runner.js";
import type { VerifierContext } from "../checks/run-checks.js";
import type { ChangedTestFile } from "./inspect.js";
import type { Roles } from "./roles.js";

const SHORTFALL = /coverage.*(threshold|not reached|less than|not met)|threshold.*coverage/i;
const THRESHOLD =
  /((?:fail[-_]under(?:-lines)?|\b(?:lines|branches|functions|statements))["']?\s*[:= ]\s*)-?\d+(?:\.\d+)?|(?<=\s)--100\b|(?<=\b100["']?\s*:\s*)true/g;

/** Whether every test passed and only a coverage threshold failed the check. */
export function onlyCoverageFailed({ result, report }: CheckRun): boolean {
  return (
    result.status === "failed" && report.failed === 0 && !report.broken && SHORTFALL.test(result.excerpt)
  );
}

export function withoutThresholds(text: string): string {
  return text.replace(THRESHOLD, (found, setting?: string) =>
    setting ? `${setting}0` : found === "true" ? "false" : "",
  );
}

/**
 * Edits that set every coverage threshold to 0: the base's tests cannot cover the work's new code.
 * Undefined when the work changed a threshold itself, since it then never met the base's.
 */
export async function thresholdsOff(
  { repository, tree }: VerifierContext,
  commit: string,
  roles: Roles,
  testFiles: readonly ChangedTestFile[],
): Promise<Edit[] | undefined> {
  const configs = testFiles.filter(({ role }) => role === "config");
  const textOf = await readBlobs(repository.root, configs, ["before", "after"]);
  const settingsIn = (text = "") => [text.match(/.*(cov|omit|exclude|c8|nyc).*/gi), text.match(THRESHOLD)];
  const changesSettings = ({ before, after }: Change) =>
    !isDeepStrictEqual(settingsIn(textOf(before)), settingsIn(textOf(after)));
  if (configs.some(changesSettings)) return undefined;
  return [...(await listFiles(repository.root, commit))].flatMap(([path, { mode }]) => {
    const role = roles.of(path);
    const text =
      role === "config" || role === "manifest" || path.endsWith(".sh") ? tree.read(path) : undefined;
    return text && withoutThresholds(text) !== text
      ? { path, to: { mode, text: withoutThresholds(text) } }
      : [];
  });
}
