import type { OutputTally, TestRunner } from "../ecosystem.js";

export const pythonRunners: TestRunner[] = [
  {
    name: "pytest",
    askForNames: () => 'PYTEST_ADDOPTS="-rfEpx $PYTEST_ADDOPTS"',
    rules: [
      [
        /^(PASSED|FAILED|ERROR|XFAIL) (\S+?)::(\S+?(?:\[.*?\])?)(?: - .*| [^\]]*)?$/,
        (t, word, file, name) =>
          t.test(name, word === "PASSED" ? "passed" : word === "XFAIL" ? "skipped" : "failed", file),
      ],
      [/^(?:=+ )?((?:\d+ [a-z ]+,? ?)+|no tests ran) in [\d.]+s\b/, (t, text) => t.summary(text)],
      [/^SUBFAILED[([].*[)\]] (\S+?)::(\S+)/, (t, file, name) => t.test(name, "failed", file)],
    ],
    // `pytest -qq` names its tests but prints no total.
    finish(tally) {
      const named = tally.report.tests.filter(({ file }) => file?.endsWith(".py"));
      const amount = (wanted: string) => named.filter(({ status }) => status === wanted).length;
      if (tally.report.ran === undefined && named.length > 0) tally.count(amount("passed"), amount("failed"));
    },
  },
  {
    name: "unittest",
    rules: [
      [/^ERROR: (\S+) \(unittest\.loader\._FailedTest\b/, (t, module) => t.wholeFile(module, true)],
      [/^ERROR: (?:setUp|tearDown)(?:Class|Module) \(/, (t) => t.broken()],
      [/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (test\w*) \(/, (t, name) => t.test(name, "failed")],
      [/^Ran (\d+) tests? in [\d.]+s$/, (t, n) => t.count(Number(n), 0)],
      [/^(?:OK|FAILED) \(((?:[a-z ]+=\d+,? ?)+)\)$/, unittestSummary],
    ],
  },
];

/** Reads "failures=1, skipped=2". The total came before it, and holds the skipped tests too. */
function unittestSummary({ report }: OutputTally, text: string): void {
  const amount = (word: string) => Number(new RegExp(`(?:^|, )${word}=(\\d+)`).exec(text)?.[1] ?? 0);
  report.failed += amount("failures") + amount("errors") + amount("unexpected successes");
  // A class that skips itself whole counts as skipped, but is not in the total.
  report.ran = Math.max(0, (report.ran ?? 0) - amount("skipped"));
}
