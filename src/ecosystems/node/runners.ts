import type { OutputTally, TestRunner } from "../ecosystem.js";
import type { TestResult } from "../report.js";

/** node:test reports a file as one test when it hears of no test inside it. */
function testOrFile(tally: OutputTally, name: string, status: TestResult["status"]): void {
  if (/^\S+\.[cm]?[jt]sx?$/.test(name)) tally.wholeFile(name, status === "failed");
  else tally.test(name, status);
}

export const nodeRunners: TestRunner[] = [
  {
    // These also read anything else that speaks TAP.
    name: "node-test",
    rules: [
      [
        /^\s*(not )?ok \d+ (?:- )?(.*?)(?: # (skip|todo)\b.*| # time=.*)?$/i,
        (t, not, name, off) => testOrFile(t, name, off ? "skipped" : not ? "failed" : "passed"),
      ],
      [/^[#ℹ] pass +(\d+)$/, (t, n) => t.count(Number(n), 0)],
      [/^[#ℹ] (?:fail|cancelled) +(\d+)$/, (t, n) => t.count(0, Number(n))],
      [
        /^\s*([✔✖﹣⚠]) (.*) \([\d.]+ms\)( # .*)?$/,
        (t, mark, name, off) =>
          testOrFile(t, name, off || mark === "﹣" ? "skipped" : mark === "✔" ? "passed" : "failed"),
      ],
      [/^Could not find '/, (t) => t.count(0, 0)],
    ],
  },
  {
    name: "mocha",
    rules: [
      [/^ {2,}✔ (.*)$/, (t, name) => t.test(name, "passed")],
      [/^ {2}(\d+) passing\b/, (t, n) => t.count(Number(n), 0)],
      [/^ {2}(\d+) failing\b/, (t, n) => t.count(0, Number(n))],
      [/^ {2,}\d+\) (.*[^:])$/, (t, name) => t.report.failed === 0 && t.test(name, "failed")],
      [/^ Exception during run: /, (t) => t.broken()],
      [/^Error: No test files found/, (t) => t.count(0, 0)],
    ],
  },
  {
    name: "vitest",
    rules: [
      [/^ FAIL {2}(?:\|\S+\| +)?(\S+) > (.*)$/, (t, file, name) => t.test(name, "failed", file)],
      [/^ FAIL {2}.* \[ .* \]$/, (t) => t.broken()],
      [/^\s*Tests {2,}(.*\(\d+\)|no tests)$/, (t, text) => t.summary(text)],
      [/^No test files found/, (t) => t.count(0, 0)],
    ],
  },
  {
    name: "jest",
    rules: [
      [/^ {2}● Test suite failed to run/, (t) => t.broken()],
      [/^ ?(?:FAIL|PASS) +(\S+\.[cm]?[jt]sx?)\b/, (t, heading) => Object.assign(t, { heading })],
      [/^ {2}● (?!Console$)(.*?)(?:\s+\([\d.]+ ?m?s\))?$/, (t, name) => t.test(name, "failed", t.heading)],
      [/^\s*Tests: {2,}(.*total)$/, (t, text) => t.summary(text)],
      [/^No tests found/, (t) => t.count(0, 0)],
    ],
  },
];
