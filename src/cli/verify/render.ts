import prettyMs from "pretty-ms";
import { quote } from "shlex";
import type { Verification } from "../../evidence/evidence.js";
import { type CheckResult, failedChecks, networkOf } from "../../evidence/gates/checks.js";
import { describeLargeFile } from "../../evidence/gates/large-files.js";
import { describeLeftOut, type LeftOut } from "../../evidence/gates/left-out.js";
import { describeSecret } from "../../evidence/gates/secrets.js";
import { filesOf, type TestChange } from "../../evidence/gates/test-changes.js";
import { plural, someOf } from "../../text/text.js";
import type { CheckoutVerdict } from "../../verify/verify-checkout.js";
import { printable, style } from "../style.js";

const MOST_CHANGES = 20;

/** One line for each check, test change and protected path, and one on the new tests. */
export function evidenceLines({
  checks,
  testChanges,
  protectedPaths,
  secrets,
  largeFiles = [],
  leftOut = [],
  newTestsFailOnBase,
}: Verification & { leftOut?: LeftOut[] }): string[] {
  const lines = [...checks.map(checkLine), ...testChanges.slice(0, MOST_CHANGES).map(changeLine)];
  if (testChanges.length > MOST_CHANGES)
    lines.push(
      `  and ${plural(testChanges.length - MOST_CHANGES, "more test change")}; --json lists them all`,
    );
  if (protectedPaths.length > 0)
    lines.push(`${style.red("✗")} protected paths changed: ${oneLine(someOf(protectedPaths, 10))}`);
  if (secrets.length > 0)
    lines.push(
      `${style.red("✗")} secrets added: ${oneLine(someOf(secrets.map(describeSecret)))}`,
      style.dim("  if one is no secret, list its path under privacy.allowSecrets in .cst/config.json"),
    );
  if (largeFiles.length > 0)
    lines.push(
      `${style.red("✗")} very large files added: ${oneLine(someOf(largeFiles.map(describeLargeFile)))}`,
      style.dim("  if one belongs in git, list its path under allowLargeFiles in .cst/config.json"),
    );
  if (leftOut.length > 0)
    lines.push(`${style.yellow("!")} in no commit: ${oneLine(someOf(leftOut.map(describeLeftOut)))}`);
  if (networkOf(checks) === "shared")
    lines.push(
      `${style.yellow("!")} the checks shared the host's network or services, so they ran one at a time`,
    );
  if (newTestsFailOnBase) lines.push(`${style.green("✓")} the new tests fail without the change`);
  if (newTestsFailOnBase === false)
    lines.push(`${style.yellow("!")} the new tests also pass without the change`);
  return lines;
}

export function renderVerdict(verdict: CheckoutVerdict): string {
  const { outcome, reason, base, baseName, checks, testChanges, acceptedTestChanges } = verdict;
  const paint = { verified: style.green, failed: style.red, blocked: style.yellow }[outcome];
  const failures = failedChecks(checks).flatMap(({ command, excerpt, log }) => [
    style.bold(oneLine(command)),
    printable(excerpt),
    ...(log ? [style.dim(`Output: ${log}`)] : []),
    "",
  ]);
  const lines = [
    ...failures,
    `${paint.bold(outcome)}: ${oneLine(reason)} ${style.dim(`(against ${oneLine(baseName)}, ${base.slice(0, 7)})`)}`,
    ...evidenceLines(verdict).map((line) => `  ${line}`),
  ];
  if (acceptedTestChanges.length > 0)
    lines.push(
      `  ${style.yellow("!")} accepted test changes in ${oneLine(someOf(filesOf(acceptedTestChanges)))}`,
    );
  if (outcome === "blocked") {
    const files = filesOf(testChanges).map((file) => quote(oneLine(file)));
    lines.push(
      "",
      `Read them:    git diff ${base.slice(0, 12)} -- ${files.map((file) => `:/${file}`).join(" ")}`,
      `Accept them:  run again with ${files.map((file) => `--allow-test-changes ${file}`).join(" ")}`,
    );
  }
  return lines.join("\n");
}

function checkLine({ command, status, exitCode, durationMs }: CheckResult): string {
  const notes = {
    passed: prettyMs(durationMs),
    failed:
      exitCode === 0
        ? "exit 0, but that proves nothing"
        : exitCode === null
          ? "did not finish"
          : `exit ${exitCode}`,
    "cannot-start": "cannot start",
    silent: "went silent and was stopped",
  };
  return `${status === "passed" ? style.green("✓") : style.red("✗")} ${oneLine(command)} ${style.dim(`(${notes[status]})`)}`;
}

function changeLine({ file, test, kind, detail }: TestChange): string {
  return `${style.yellow(`! ${kind}`)} ${oneLine(`${file}${test === undefined ? "" : ` "${test}"`}`)}${style.dim(`: ${oneLine(detail)}`)}`;
}

function oneLine(text: string): string {
  return printable(text).replace(/\s*\n\s*/g, " ");
}
