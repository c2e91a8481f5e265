import { isRecord } from "../text/json.js";

/** Any field of a transcript can be null, absent or of another type. These read one and never throw. */
export type Fields = Record<string, unknown>;

export const fields = (value: unknown): Fields => (isRecord(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === "string" ? value : "");
export const count = (value: unknown): number =>
  typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;

/** One short line. It ends between words, since half of a secret would get past redaction. */
export function label(whole: string, limit = 160): string {
  const line = whole
    .trimStart()
    .slice(0, limit * 20)
    .replace(/-----BEGIN .*/s, "…")
    .replace(/\s+/g, " ")
    .trimEnd();
  if (line.length <= limit) return line;
  return `${line
    .slice(0, limit)
    .replace(/[!-~]+$|[\ud800-\udbff]$/, "")
    .trimEnd()}…`;
}

/** As `asText`, where a missing value must give way to another. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The subagent line that a progress record repeats, as early 2.1 versions do in the main thread. */
export function mirroredLine(record: Fields): { agent: string; record: Fields } | undefined {
  const data = fields(record.data);
  if (record.type !== "progress" || data.type !== "agent_progress") return undefined;
  return { agent: asText(data.agentId) || "unnamed", record: fields(data.message) };
}
