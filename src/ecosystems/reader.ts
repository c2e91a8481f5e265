import { stripVTControlCharacters } from "node:util";
import type { Report, TestResult } from "./report.js";

type Status = TestResult["status"];
type Rule = [pattern: RegExp, read: (reader: ResultReader, ...groups: string[]) => void];

// Both keep memory flat, whatever a check prints.
const MOST_TESTS = 50_000;
const LONGEST_LINE = 600;

const SCRIPT_FILE = /^\S+\.[cm]?[jt]sx?$/;
const TIMING = /\s+\([\d.]+ ?m?s\)$/;

/** Builds a report from a check's output, line by line. */
export class ResultReader {
  readonly report: Report = { tests: [], failed: 0, broken: false, hollow: [] };
  /** The file under whose heading Jest is listing failures. */
  file: string | undefined;
  readonly #seen = new Set<string>();

  constructor(private readonly tree: string) {}

  line(raw: string): void {
    if (raw.length > LONGEST_LINE) return;
    // Turborepo and pnpm put the package's name before each line.
    const line = (raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw)
      .trimEnd()
      .replace(/^\S+[: ]test[\w:]*: /, "");
    for (const [pattern, read] of RULES) {
      const match = pattern.exec(line.includes(this.tree) ? line.replaceAll(`${this.tree}/`, "") : line);
      if (!match) continue;
      read(this, ...match.slice(1).map((group) => group ?? ""));
      return;
    }
  }

  test(name: string, status: Status, file?: string): void {
    const key = `${status}\0${file}\0${name}`;
    if (this.#seen.size >= MOST_TESTS || this.#seen.has(key)) return;
    this.#seen.add(key);
    this.report.tests.push({ name, status, ...(file && { file }) });
  }

  count(passed: number, failed: number): void {
    this.report.ran = (this.report.ran ?? 0) + passed + failed;
    this.report.failed += failed;
  }

  /** `pytest -qq` names its tests but prints no total. */
  countNamed(): void {
    const named = this.report.tests.filter(({ file }) => file?.endsWith(".py"));
    const amount = (wanted: Status) => named.filter(({ status }) => status === wanted).length;
    if (this.report.ran === undefined && named.length > 0) this.count(amount("passed"), amount("failed"));
  }

  /** Reads a summary such as "1 failed, 2 passed". */
  summary(text: string): void {
    const amount = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(text)?.[1] ?? 0);
    this.count(amount("passed"), amount("failed"));
    // To pytest, a test whose fixture fails, or a file that does not load, is an error.
    this.report.failed += amount("error");
    if (amount("error") > 0) this.report.broken = true;
  }

  /** Reads "failures=1, skipped=2". The total came before it, and holds the skipped tests too. */
  unittestSummary(text: string): void {
    const amount = (word: string) => Number(new RegExp(`(?:^|, )${word}=(\\d+)`).exec(text)?.[1] ?? 0);
    this.report.failed += amount("failures") + amount("errors") + amount("unexpected successes");
    // A class that skips itself whole counts as skipped, but is not in the total.
    this.report.ran = Math.max(0, (this.report.ran ?? 0) - amount("skipped"));
  }

  failedFile(): void {
    Object.assign(this.report, { broken: true, failedFiles: (this.report.failedFiles ?? 0) + 1 });
  }

  /** node:test reports a file as one test when it hears of no test inside it. */
  nodeTest(name: string, status: Status): void {
    if (!SCRIPT_FILE.test(name)) this.test(name, status);
    else if (status === "failed") this.failedFile();
    else if (this.report.hollow.length < MOST_TESTS) this.report.hollow.push(name);
  }
}

const WORDS: Record<string, Status> = {
  ok: "passed",
  PASS: "passed",
  PASSED: "passed",
  FAIL: "failed",
  FAILED: "failed",
  ERROR: "failed",
};
const statusOf = (word: string) => WORDS[word] ?? "skipped";

const RULES: Rule[] = [
  // node:test, and anything else that speaks TAP
  [
    /^\s*(not )?ok \d+ (?:- )?(.*?)(?: # (skip|todo)\b.*| # time=.*)?$/i,
    (r, not, name, off) => r.nodeTest(name, off ? "skipped" : not ? "failed" : "passed"),
  ],
  [
    /^[#ℹ] (pass|fail|cancelled) +(\d+)$/,
    (r, word, n) => (word === "pass" ? r.count(Number(n), 0) : r.count(0, Number(n))),
  ],
  [
    /^\s*([✔✖﹣⚠]) (.*) \([\d.]+ms\)( # .*)?$/,
    (r, mark, name, off) =>
      r.nodeTest(name, off || mark === "﹣" ? "skipped" : mark === "✔" ? "passed" : "failed"),
  ],
  // Mocha
  [/^ {2,}✔ (.*)$/, (r, name) => r.test(name, "passed")],
  [
    /^ {2}(\d+) (passing|failing)\b/,
    (r, n, word) => (word === "passing" ? r.count(Number(n), 0) : r.count(0, Number(n))),
  ],
  [/^ {2,}\d+\) (.*[^:])$/, (r, name) => r.report.failed === 0 && r.test(name, "failed")],
  // Vitest and Jest
  [/^ FAIL {2}(?:\|\S+\| +)?(\S+) > (.*)$/, (r, file, name) => r.test(name, "failed", file)],
  [
    /^ FAIL {2}.* \[ .* \]$|^ {2}● Test suite failed to run/,
    (r) => Object.assign(r.report, { broken: true }),
  ],
  [/^ ?(?:FAIL|PASS) +(\S+\.[cm]?[jt]sx?)\b/, (r, file) => Object.assign(r, { file })],
  [/^ {2}● (?!Console$)(.*)$/, (r, name) => r.test(name.replace(TIMING, ""), "failed", r.file)],
  [/^\s*Tests:? {2,}(.*(?:total|\(\d+\))|no tests)$/, (r, text) => r.summary(text)],
  [
    /^No test files found|^No tests found|^Error: No test files found|^Could not find '/,
    (r) => r.count(0, 0),
  ],
  // pytest and unittest
  [
    /^(PASSED|FAILED|ERROR|XFAIL) (\S+?)::(\S+?(?:\[.*?\])?)(?: - .*| [^\]]*)?$/,
    (r, word, file, name) => r.test(name, statusOf(word), file),
  ],
  [/^(?:=+ )?((?:\d+ [a-z ]+,? ?)+|no tests ran) in [\d.]+s\b/, (r, text) => r.summary(text)],
  [/^SUBFAILED[([].*[)\]] (\S+?)::(\S+)/, (r, file, name) => r.test(name, "failed", file)],
  // unittest reports a module that does not load as one test.
  [/^ERROR: \S+ \(unittest\.loader\._FailedTest\b/, (r) => r.failedFile()],
  [/^ERROR: (?:setUp|tearDown)(?:Class|Module) \(/, (r) => Object.assign(r.report, { broken: true })],
  [/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (test\w*) \(/, (r, name) => r.test(name, "failed")],
  [/^Ran (\d+) tests? in [\d.]+s$/, (r, n) => r.count(Number(n), 0)],
  [/^(?:OK|FAILED) \(((?:[a-z ]+=\d+,? ?)+)\)$/, (r, text) => r.unittestSummary(text)],
  // Go
  [
    /^\s*--- (PASS|FAIL|SKIP): (\S+) \(/,
    (r, word, name) => {
      r.test(name, statusOf(word));
      r.count(Number(word === "PASS"), Number(word === "FAIL"));
    },
  ],
  [
    /^FAIL\t.* \[(?:build|setup) failed\]$|^panic: |^error: could not compile/,
    (r) => Object.assign(r.report, { broken: true }),
  ],
  [/^(?:ok {2}|\? {3})\t.*\[no test(?: files|s to run)\]$/, (r) => r.count(0, 0)],
  // Cargo; a doctest's name holds its line number, which any edit above it changes.
  [
    /^test (.+?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)/,
    (r, name, word) => r.test(name, statusOf(word)),
  ],
  [/^test result: (.*)/, (r, text) => r.summary(text)],
  // dotnet and Dart
  [/^ {2}Failed (\S+).* \[.*\]$/, (r, name) => r.test(name, "failed")],
  [
    /^(?:Passed|Failed)! +- Failed: +(\d+), Passed: +(\d+)/,
    (r, failed, passed) => r.count(Number(passed), Number(failed)),
  ],
  [
    /^[\d:]+ \+\d+(?: ~\d+)? -\d+: (?:(\S+\.dart): )?(.*) \[E\]$/,
    (r, file, name) => r.test(name, "failed", file),
  ],
  [
    /^[\d:]+ \+(\d+)(?: ~\d+)?(?: -(\d+))?: (?:All tests (?:passed|skipped)|Some tests failed)/,
    (r, passed, failed) => r.count(Number(passed), Number(failed)),
  ],
];
