import { release } from "node:os";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { readLog } from "../../platform/log.js";
import { parseJson } from "../../text/json.js";
import { bullets, fenced, sections } from "../../text/markdown.js";
import { asLines, plural } from "../../text/text.js";
import type { CheckupLine } from "./line.js";

const interactionSchema = z.object({
  at: z.string(),
  command: z.string(),
  flags: z.array(z.string()),
  exitCode: z.number(),
  ms: z.number(),
});
const failureSchema = z.object({
  at: z.string(),
  cst: z.string(),
  command: z.string(),
  code: z.string(),
  message: z.string().optional(),
  frames: z.array(z.string()).optional(),
});

type Failure = z.infer<typeof failureSchema>;

const MOST_ERRORS = 20;
const MOST_RECENT = 10;

export interface BugReport {
  title: string;
  /** Markdown. */
  body: string;
}

/** A bug report's facts. A finding gives only its status, version and code: its detail names the user's files. */
export function buildReport(findings: readonly CheckupLine[]): BugReport {
  const calls = readLog("interactions").flatMap(
    (line) => interactionSchema.safeParse(parseJson(line)).data ?? [],
  );
  const failures = readLog("errors").flatMap((line) => failureSchema.safeParse(parseJson(line)).data ?? []);
  const isBug = ({ frames }: Failure) => Number(frames !== undefined);
  const errors = grouped(failures, ({ command, code, message, frames }) =>
    JSON.stringify([command, code, message, frames?.[0]]),
  )
    .sort((a, b) => isBug(b.last) - isBug(a.last) || b.last.at.localeCompare(a.last.at))
    .slice(0, MOST_ERRORS);
  const [worst] = errors;

  const facts = findings.map(
    ({ name, status, version, code }) => `${name}: ${[status, version, code].filter(Boolean).join(", ")}`,
  );
  const system = `${process.platform} ${process.arch} ${/^[\d.]+/.exec(release())?.[0] ?? ""}`;
  const latest = calls
    .slice(-MOST_RECENT)
    .map(({ command, flags, exitCode }) => `\`${called(command, ...flags)}\`: exit ${exitCode}`);
  const parts = {
    "Set-up": bullets([`cst ${manifest.version} on ${system}`, ...facts]),
    Errors: bullets(errors.map(({ last, all }) => describeFailure(last, all.length))) || "None logged.",
    Commands: calls.length > 0 && commandTable(calls),
    "Latest calls": bullets(latest),
  };
  const subject = worst
    ? `${worst.last.code} error in ${called(worst.last.command)}`
    : "Report from cst doctor";
  return { title: `${subject} (${manifest.version})`, body: sections(parts, 2) };
}

function describeFailure({ at, cst, command, code, message, frames = [] }: Failure, times: number): string {
  const head = `\`${code}\` in \`${called(command)}\`: ${plural(times, "time")}, last on ${at.slice(0, 10)} with ${cst}`;
  const trace = asLines([message, ...frames.map((frame) => `  at ${frame}`)]);
  return trace ? `${head}\n${fenced(trace)}` : head;
}

function commandTable(calls: z.infer<typeof interactionSchema>[]): string {
  const rows = grouped(calls, ({ command }) => command).map(({ last, all }) => {
    const median = all.map(({ ms }) => ms).sort((a, b) => a - b)[all.length >> 1];
    return `| ${called(last.command)} | ${all.length} | ${all.filter(({ exitCode }) => exitCode !== 0).length} | ${median} |`;
  });
  return asLines(["| Command | Calls | Exit not 0 | Median ms |\n| --- | --: | --: | --: |", ...rows]);
}

function called(...words: string[]): string {
  return ["cst", ...words].filter(Boolean).join(" ");
}

function grouped<Entry>(entries: readonly Entry[], keyOf: (entry: Entry) => string) {
  const groups = new Map<string, { last: Entry; all: Entry[] }>();
  for (const entry of entries) {
    const all = groups.get(keyOf(entry))?.all ?? [];
    all.push(entry);
    groups.set(keyOf(entry), { last: entry, all });
  }
  return [...groups.values()];
}
