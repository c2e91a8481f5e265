import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ResultReader, RUNNERS } from "../../src/ecosystems/reader.js";
import { CASES, SAMPLES } from "./samples.js";

/** Dart's runner is a package on pub.dev, which the SDK does not include. Its rules are unproven. */
const UNRECORDED = ["dart"];

const recording = (sample, kind) => new URL(`../fixtures/runners/${sample}/${kind}.txt`, import.meta.url);

function read(sample, kind) {
  const reader = new ResultReader("/project");
  for (const line of readFileSync(recording(sample, kind), "utf8").split("\n")) reader.line(line);
  const report = reader.finish();
  // Runners decorate a name, and some list the suite `sums` as a test too.
  const named = (wanted) =>
    report.tests.flatMap(({ name, status }) =>
      status === wanted && name !== "sums" ? name.match(/[a-z]+$/) : [],
    );
  return {
    ...report,
    named: { passed: named("passed"), failed: named("failed"), skipped: named("skipped") },
  };
}

test("every runner has recordings: add a sample to samples.js, and run record.js", () => {
  const isRecorded = (name) =>
    name in SAMPLES && Object.keys(CASES).every((kind) => existsSync(recording(name, kind)));
  expect(RUNNERS.map(({ name }) => name).filter((name) => !isRecorded(name))).toEqual(UNRECORDED);
});

describe.for(Object.keys(SAMPLES))("%s", (sample) => {
  test.for([
    ["passing", 2, 0],
    ["failing", 2, 1],
    ["skipped", 1, 0],
    ["all-skipped", 0, 0],
    ["no-tests", 0, 0],
  ])("%s", ([kind, ran, failed]) => {
    const report = read(sample, kind);
    expect(report).toMatchObject({ ran, failed, broken: false, hollow: [] });
    const [tests] = CASES[kind];
    const held = (wanted) => tests.filter(({ status }) => status === wanted).map(({ name }) => name);
    // Every runner names its failures. One that names other tests must name them all, and rightly.
    expect(report.named.failed).toEqual(held("failed"));
    for (const status of ["passed", "skipped"])
      expect([[], held(status)]).toContainEqual(report.named[status]);
  });

  test("cannot-load", () => {
    const { broken, tests, ran = 0, failedFiles = 0 } = read(sample, "cannot-load");
    expect({ broken, tests, ran: ran - failedFiles }).toEqual({ broken: true, tests: [], ran: 0 });
  });
});
