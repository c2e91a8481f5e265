import * as z from "zod";
import { CstError } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";

export type Settings = Record<string, unknown>;

/** The sources that `--setting-sources` chooses among. Each overrides those before it. */
export const FILE_SOURCES = ["user", "project", "local"] as const;
export type FileSource = (typeof FILE_SOURCES)[number];

const settingsSchema = z.record(z.string(), z.unknown());

const answersSchema = z.object({
  get_settings: z.object({
    effective: settingsSchema,
    sources: z.array(z.object({ source: z.string(), settings: settingsSchema })),
    errors: z
      .array(z.object({ file: z.string().optional(), path: z.string(), message: z.string() }))
      .default([]),
  }),
  get_hooks_listing: z.object({
    policy: z.object({ disabledByPolicy: z.boolean(), managedOnly: z.boolean(), pluginOnly: z.boolean() }),
    safeMode: z.unknown().optional(),
    bareMode: z.unknown().optional(),
  }),
});
type Answers = z.infer<typeof answersSchema>;

const responseSchema = z.object({
  type: z.literal("control_response"),
  response: z.object({ request_id: z.string(), response: z.unknown().optional() }),
});

/** What a running Claude Code answers when it is asked which settings are in force. */
export interface SettingsReport {
  effective: Settings;
  /** `flag` is cst's `--settings`. A source that is empty, invalid or not loaded is absent. */
  sources: Partial<Record<FileSource | "flag" | "managed", Settings>>;
  errors: Answers["get_settings"]["errors"];
  hooks: Answers["get_hooks_listing"];
}

/** Makes Claude Code read its input, and write its output, as lines of JSON. */
export const STREAM_FLAGS = [
  "-p",
  "--verbose",
  "--input-format",
  "stream-json",
  "--output-format",
  "stream-json",
];

const QUESTIONS = Object.keys(answersSchema.shape);

/** Input lines that ask for a report. Answering them calls no model. */
export const ASK_FOR_REPORT = QUESTIONS.map(
  (subtype) => `${JSON.stringify({ type: "control_request", request_id: subtype, request: { subtype } })}\n`,
).join("");

/** A reader of Claude Code's output lines, which calls back when they have given the whole report. */
export function reportReader(onReport: (report: SettingsReport) => void): (line: string) => void {
  const answers = new Map<string, unknown>();
  return (line) => {
    if (answers.size === QUESTIONS.length) return;
    const answer = responseSchema.safeParse(parseJson(line)).data?.response;
    if (!answer) return;
    answers.set(answer.request_id, answer.response);
    if (answers.size === QUESTIONS.length) onReport(reportOf(Object.fromEntries(answers)));
  };
}

export function noReport(why: string): CstError {
  return new CstError(
    "claude-unusable",
    `Claude Code did not say which settings are in force: ${why}`,
    'Check that it works by itself (claude -p "hello"), and update both it and cst.',
  );
}

function reportOf(answers: unknown): SettingsReport {
  const { data, error } = answersSchema.safeParse(answers);
  if (!data) throw noReport(`cst cannot read its answer at ${error.issues[0]?.path.join(".")}.`);
  const { effective, sources, errors } = data.get_settings;
  const nameOf = (source: string) => source.replace("policy", "managed").replace(/Settings$/, "");
  return {
    effective,
    sources: Object.fromEntries(sources.map(({ source, settings }) => [nameOf(source), settings])),
    errors,
    hooks: data.get_hooks_listing,
  };
}
