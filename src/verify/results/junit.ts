import { readFileSync } from "node:fs";
import fg from "fast-glob";
import { XMLParser } from "fast-xml-parser";
import type { ResultReader } from "../../ecosystems/reader.js";
import { fromAll } from "../../ecosystems/registry.js";
import { MB } from "../../platform/read-text.js";
import { orNothing } from "../../text/errors.js";
import { isRecord } from "../../text/json.js";

const REPORTS = [
  ...fromAll(({ junit }) => junit?.reports),
  "{,*/}{junit*,TEST-*,test-results,report}.xml",
  "test-results/*.xml",
];

/** Adds the JUnit XML reports that were written in `tree` since the time `since`. */
export async function readJunit(reader: ResultReader, tree: string, since: number): Promise<void> {
  const found = await fg(REPORTS, {
    cwd: tree,
    absolute: true,
    stats: true,
    deep: 7,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: ["**/{node_modules,src,classes}/**"],
  });
  const parser = new XMLParser({
    ignoreAttributes: false,
    isArray: (name) => name === "testcase" || name === "testsuite",
  });
  for (const { path, stats } of found) {
    if (!stats || stats.mtimeMs < since || stats.size > 16 * MB) continue;
    // A runner that was cut short leaves half a report, which says nothing.
    const report: unknown = orNothing(() => parser.parse(readFileSync(path)));
    for (const test of casesIn(report)) {
      const status =
        "failure" in test || "error" in test ? "failed" : "skipped" in test ? "skipped" : "passed";
      reader.test([test["@_classname"], test["@_name"]].filter(Boolean).join("."), status);
      reader.count(Number(status === "passed"), Number(status === "failed"));
    }
  }
}

function casesIn(node: unknown): Record<string, unknown>[] {
  if (Array.isArray(node)) return node.flatMap(casesIn);
  if (!isRecord(node)) return [];
  const own = Array.isArray(node.testcase) ? node.testcase.filter(isRecord) : [];
  return [...own, ...casesIn(node.testsuites), ...casesIn(node.testsuite)];
}
