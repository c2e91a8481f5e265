import fc from "fast-check";
import { expect, test } from "vitest";
import { verificationSchema } from "../../src/evidence/evidence.js";
import { describeRow, standsAgainst } from "../../src/evidence/gate.js";
import { GATES, PUSH_GATES } from "../../src/evidence/gates/index.js";
import { deadEndOf, feedbackOn, remarksOn, verdict } from "../../src/evidence/verdict.js";

const passing = { command: "npm test", exitCode: 0, status: "passed", durationMs: 5, excerpt: "" };
const failing = { ...passing, exitCode: 1, status: "failed", excerpt: "1 != 2" };
const secret = { file: "a.js", line: 2, kind: "GitHub token" };
const large = { file: "dump", bytes: 2 ** 26 };
const changed = (kind, file = "test/[id]/a.test.js") => ({ file, test: "adds", kind, detail: "was seen" });
const finding = { severity: "must", file: "a.js", line: 3, text: "The total is off by one" };
const approval = { verdict: "approve", summary: "Fine", findings: [] };
const revise = { verdict: "revise", summary: "Not yet", findings: [finding] };
const clean = {
  checks: [passing],
  protectedPaths: [],
  secrets: [],
  largeFiles: [],
  testChanges: [],
  newTestsFailOnBase: null,
  leftOut: [],
  review: approval,
};
const facts = { accepted: {}, base: "0123456789abcdef", failingOnBase: [] };
const summary = ({ outcome, code }) => `${outcome} ${code}`;

test("clean evidence is verified, and says why", () => {
  expect(verdict(clean, "run")).toMatchObject({
    outcome: "verified",
    reason: "the checks pass, no test was weakened and the reviewer approved",
  });
  expect(verdict({ ...clean, review: null }, "checkout").reason).toBe("1 check passed");
});

test.each([
  ["run", { checks: [passing, failing] }, {}, "failed checks-failed"],
  ["run", { checks: [{ ...failing, exitCode: 0 }] }, {}, "failed checks-failed"],
  ["run", { checks: [] }, {}, "done unchecked"],
  ["run", { checks: [], review: null }, {}, "done unreviewed"],
  ["run", { protectedPaths: ["LICENSE"] }, {}, "failed protected"],
  ["checkout", { protectedPaths: ["LICENSE"] }, {}, "failed protected"],
  ["merge", { protectedPaths: ["LICENSE"] }, {}, "blocked protected"],
  ["merge", { protectedPaths: ["LICENSE"] }, { protectedPaths: true }, "verified verified"],
  ["merge", { protectedPaths: ["LICENSE"], secrets: [secret] }, {}, "failed secrets-added"],
  ["push", { largeFiles: [large] }, {}, "failed large-files"],
  ["run", { testChanges: [changed("gone")] }, {}, "blocked tests-changed"],
  ["run", { testChanges: [changed("gone")] }, { testChanges: [changed("gone")] }, "verified verified"],
  ["run", { testChanges: [changed("gone")] }, { testChanges: [changed("edited")] }, "blocked tests-changed"],
  ["run", { testChanges: [changed("re-pinned")] }, { rePinnedTests: true }, "done tests-reviewed"],
  [
    "run",
    { testChanges: [changed("re-pinned"), changed("gone")] },
    { rePinnedTests: true },
    "blocked tests-changed",
  ],
  ["run", { newTestsFailOnBase: false }, {}, "verified verified"],
  ["run", { leftOut: [{ file: "out", why: "ignored" }] }, {}, "verified verified"],
  ["run", { leftOut: [{ file: "a", why: "marked" }] }, {}, "blocked edits-left-out"],
  ["checkout", { leftOut: [{ file: "a", why: "marked" }] }, {}, "verified verified"],
  ["checkout", { leftOut: [{ file: "a", why: "submodule" }] }, {}, "failed edits-left-out"],
  ["run", { review: revise }, {}, "failed not-approved"],
  ["run", { review: { ...revise, verdict: "approve" } }, {}, "failed not-approved"],
  ["run", { review: revise }, { findings: [{ ...finding, line: 9 }] }, "done findings-ignored"],
])("for a %s, %j with %j accepted is %s", (purpose, found, accepted, expected) => {
  expect(summary(verdict({ ...clean, ...found }, purpose, accepted))).toBe(expected);
});

test("a change is accepted by file, folder or glob", () => {
  const accepts = (glob) =>
    verdict({ ...clean, testChanges: [changed("gone")] }, "run", { testFiles: [glob] }).outcome ===
    "verified";
  expect(
    ["test/[id]/a.test.js", "./test/", "test/**", "*.test.js", "*"].filter((glob) => !accepts(glob)),
  ).toEqual([]);
  expect(["", "tes", "src/**", "b.test.js"].filter(accepts)).toEqual([]);
});

test.each(Object.keys(GATES))("without the evidence of %s, nothing is verified", (id) => {
  for (const purpose of ["run", "checkout", "merge"])
    expect(summary(verdict({ ...clean, [id]: undefined }, purpose))).toBe("failed unproven");
  expect(verdict({ ...clean, [id]: undefined }, "push").outcome).toBe(
    PUSH_GATES.includes(id) ? "failed" : "verified",
  );
});

test("a round that was stored before large files were looked for opens unchanged", () => {
  const { largeFiles, leftOut, review, ...stored } = { ...clean, commit: "abc" };
  expect(verificationSchema.parse(stored)).toStrictEqual(stored);
});

test("only a secret that a later commit removed stops the run for a person", () => {
  expect(deadEndOf({ secrets: [secret] }, "/w")).toBeUndefined();
  expect(deadEndOf({ secrets: [{ ...secret, onlyIn: "abc" }] }, "/w").code).toBe("secret-in-history");
});

test("a row's command or path can be shown as code", () => {
  const { rows } = verdict(
    { ...clean, checks: [failing], protectedPaths: ["p"], testChanges: [changed("gone", "a")] },
    "run",
  );
  expect(rows.filter(standsAgainst).map((row) => describeRow(row, (text) => `<${text}>`))).toEqual([
    "<npm test> (exit 1)",
    "protected paths changed: <p>",
    '<a> "adds" (gone): was seen',
  ]);
});

const some = (...items) => fc.oneof(fc.constant([]), fc.subarray(items));
const changes = ["gone", "re-pinned"].flatMap((kind) => [
  changed(kind, "a.test.js"),
  changed(kind, "b.test.js"),
]);
const variants = {
  checks: fc.oneof(fc.constant([passing]), some(passing, failing, { ...failing, status: "silent" })),
  protectedPaths: some("LICENSE"),
  secrets: some(secret),
  largeFiles: some(large),
  testChanges: some(...changes),
  newTestsFailOnBase: fc.constantFrom(null, true, false),
  leftOut: some(...["ignored", "marked", "submodule"].map((why) => ({ file: "x", why }))),
  review: fc.constantFrom(approval, null, revise),
};
const evidences = fc.record(variants).map((found) => ({ ...clean, ...found }));
const purposes = fc.constantFrom("run", "checkout", "merge");
const acceptances = fc.record({
  testFiles: some("a.test.js", "*"),
  testChanges: some(...changes),
  rePinnedTests: fc.boolean(),
  protectedPaths: fc.boolean(),
  findings: some(finding),
});
const holds = (check) =>
  fc.assert(fc.property(evidences, purposes, acceptances, check), { seed: 12, numRuns: 500 });
const rank = ({ outcome }) => ["failed", "blocked", "done", "verified"].indexOf(outcome);

test("the outcome is that of the worst row, and each gate that stands against the work objects", () => {
  holds((evidence, purpose, accepted) => {
    const { outcome, rows, objections } = verdict(evidence, purpose, accepted);
    const has = (wanted) => rows.some(({ level }) => level === wanted);
    expect(outcome).toMatch(has("fail") ? /failed/ : has("decide") ? /blocked/ : /done|verified/);
    expect(new Set(objections.map(({ gate }) => gate))).toEqual(
      new Set(rows.filter(standsAgainst).map(({ gate }) => gate)),
    );
  });
});

test("accepting never makes a verdict worse, and never lifts a failed check, a secret or a large file", () => {
  holds((evidence, purpose, accepted) => {
    const given = verdict(evidence, purpose, accepted);
    expect(rank(given)).toBeGreaterThanOrEqual(rank(verdict(evidence, purpose)));
    const { checks, secrets, largeFiles } = evidence;
    if (checks.some(({ status }) => status !== "passed") || secrets.length + largeFiles.length > 0)
      expect(given.outcome).toBe("failed");
  });
});

test("a run is verified only with a check that passed and an approving review", () => {
  holds((evidence, _, accepted) => {
    const isVerified = verdict(evidence, "run", accepted).outcome === "verified";
    expect(!isVerified || (evidence.checks.length > 0 && evidence.review === approval)).toBe(true);
  });
});

test("the developer is told of each gate that fails, and of no other", () => {
  holds((evidence, _, accepted) => {
    const failed = verdict(evidence, "run", accepted).objections.filter(({ level }) => level === "fail");
    expect(Object.values(feedbackOn(evidence, { ...facts, accepted })).filter(Boolean)).toHaveLength(
      failed.length,
    );
  });
});

test("a receipt's remarks hold the reason for changed tests, and ignored findings even before a review", () => {
  const said = { ...facts, justification: "It is obsolete", accepted: { findings: [finding] } };
  const ignored = { gate: "review", title: "Ignored", lines: [expect.stringContaining(finding.text)] };

  expect(remarksOn({ ...clean, testChanges: [changed("gone")] }, said)).toEqual([
    { gate: "testChanges", title: "Reason", lines: ["It is obsolete"] },
    ignored,
  ]);
  expect(remarksOn({}, said)).toEqual([ignored]);
  expect(remarksOn(clean, facts)).toEqual([]);
});
