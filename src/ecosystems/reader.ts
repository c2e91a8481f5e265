import { stripVTControlCharacters } from "node:util";
import type { HasFile, OutputTally } from "./ecosystem.js";
import { fromAll } from "./registry.js";
import type { Report, TestResult } from "./report.js";

export const RUNNERS = fromAll(({ runners }) => runners);
const RULES = RUNNERS.flatMap(({ rules }) => rules);

// Both keep memory flat, whatever a check prints.
const MOST_TESTS = 50_000;
const LONGEST_LINE = 600;

/** The command, with its runners asked to name the tests that pass, and its output in one stream. */
export function withTestNames(command: string, has: HasFile): string {
  const assignments = RUNNERS.flatMap(({ askForNames }) => askForNames?.(command, has) ?? []);
  return `exec 2>&1; export ${assignments.join(" ")}; ${command}`;
}

/** Builds a report from a check's output, line by line, by the rules of every runner. */
export class ResultReader implements OutputTally {
  readonly report: Report = { tests: [], failed: 0, broken: false, hollow: [] };
  heading: string | undefined;
  readonly #seen = new Set<string>();

  constructor(private readonly tree: string) {}

  line(raw: string): void {
    if (raw.length > LONGEST_LINE) return;
    // A monorepo's task runner puts the package's name before each line.
    const line = (raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw)
      .trimEnd()
      .replace(/^\S+[: ]test[\w:]*: /, "")
      .replaceAll(`${this.tree}/`, "");
    for (const [pattern, read] of RULES) {
      const match = pattern.exec(line);
      if (!match) continue;
      read(this, ...match.slice(1).map((group) => group ?? ""));
      return;
    }
  }

  finish(): Report {
    for (const { finish } of RUNNERS) finish?.(this);
    return this.report;
  }

  test(name: string, status: TestResult["status"], file?: string): void {
    if (this.#isNew(status, file, name)) this.report.tests.push({ name, status, ...(file && { file }) });
  }

  count(passed: number, failed: number): void {
    this.report.ran = (this.report.ran ?? 0) + passed + failed;
    this.report.failed += failed;
  }

  summary(text: string): void {
    const amount = (word: string) => Number(new RegExp(`(\\d+) ${word}`).exec(text)?.[1] ?? 0);
    this.count(amount("passed"), amount("failed"));
    // An error is a test whose fixture fails, or a file that does not load.
    this.report.failed += amount("error");
    if (amount("error") > 0) this.broken();
  }

  broken(): void {
    this.report.broken = true;
  }

  wholeFile(name: string, failed: boolean): void {
    const { report } = this;
    if (!failed && report.hollow.length < MOST_TESTS) report.hollow.push(name);
    if (!failed) return;
    this.broken();
    if (this.#isNew("file", name)) report.failedFiles = (report.failedFiles ?? 0) + 1;
  }

  /** Runners list their failures again at the end. */
  #isNew(...parts: (string | undefined)[]): boolean {
    const { size } = this.#seen;
    return size < MOST_TESTS && this.#seen.add(parts.join("\0")).size > size;
  }
}
