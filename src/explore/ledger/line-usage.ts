import { isRecord } from "../../text/json.js";
import { type Fields, fields, mirroredLine, textOf } from "../fields.js";
import { ADVISOR, FAST, FINISHED, type LineUsage, requestTag, SIDE_CALL, SUBAGENT, US_ONLY } from "./rows.js";

/**
 * The requests that a parsed line accounts for; undefined when its counts make no sense.
 * `sentModel` is the model of the side call that the line answers.
 */
export function usagesIn(record: Fields, sentModel?: string): LineUsage[] | undefined {
  const line = mirroredLine(record)?.record ?? record;
  const isResponse = line.type === "assistant";
  const response = isResponse ? line.message : sideCallOf(record)?.came;
  if (!isRecord(response) || response.model === "<synthetic>") return [];
  const time = timeOf(line) ?? timeOf(record) ?? Number.NaN;
  const id = isResponse ? (textOf(response.id) ?? textOf(line.requestId)) : textOf(response.requestId);
  const isSubagent = line !== record || record.isSidechain === true;
  return ofResponse(response, {
    id: id ?? textOf(line.uuid) ?? String(time),
    time,
    model: (isResponse ? textOf(response.model) : sentModel) ?? "unknown",
    owner: textOf(record.requestSessionId),
    flags:
      (isResponse ? (isSubagent ? SUBAGENT : 0) | requestTag(textOf(line.requestId)) : SIDE_CALL) |
      (textOf(response.stop_reason) ? FINISHED : 0),
  });
}

export function sideCallOf(record: Fields): Fields | undefined {
  const attachment = fields(record.attachment);
  return record.type === "attachment" && attachment.type === "model_call" ? attachment : undefined;
}

export function timeOf(record: Fields): number | undefined {
  const time = Date.parse(textOf(record.timestamp) ?? "");
  return isPlausibleTime(time) ? time : undefined;
}

/** Years of four digits, from 1970: others would break the keys of days and the names of history files. */
export function isPlausibleTime(time: number): boolean {
  return time >= 0 && time < 2.5e14;
}

type Identity = Pick<LineUsage, "id" | "time" | "model" | "owner" | "flags">;

function ofResponse({ usage }: Fields, identity: Identity): LineUsage[] | undefined {
  if (!isRecord(usage)) return usage === undefined || usage === null ? [] : undefined;

  // The other iterations only repeat the totals.
  const advice = (Array.isArray(usage.iterations) ? usage.iterations : [])
    .map(fields)
    .filter(({ type }) => type === "advisor_message")
    .map((entry, index) =>
      counted(entry, {
        ...identity,
        id: `${identity.id}+${index}`,
        model: textOf(entry.model) ?? "unknown",
        flags: identity.flags | ADVISOR,
      }),
    );
  const all = [counted(usage, identity), ...advice];
  const sound = all.every((one) =>
    Number.isFinite(one.input + one.output + one.cacheWrite5m + one.cacheRead + one.webSearches),
  );
  return sound ? all : undefined;
}

function counted(usage: Fields, identity: Identity): LineUsage {
  const split = fields(usage.cache_creation);
  const cacheWrite1h = countOf(split.ephemeral_1h_input_tokens);
  const written = countOf(
    usage.cache_creation_input_tokens ?? countOf(split.ephemeral_5m_input_tokens) + cacheWrite1h,
  );
  return {
    id: identity.id,
    time: identity.time,
    model: identity.model,
    owner: identity.owner,
    flags: identity.flags | surchargeFlags(usage.speed, usage.inference_geo),
    input: countOf(usage.input_tokens),
    output: countOf(usage.output_tokens),
    cacheWrite5m: Math.max(0, written - cacheWrite1h),
    cacheWrite1h,
    cacheRead: countOf(usage.cache_read_input_tokens),
    webSearches: countOf(fields(usage.server_tool_use).web_search_requests),
  };
}

export function surchargeFlags(speed: unknown, geo: unknown): number {
  return (speed === "fast" ? FAST : 0) | (geo === "us" ? US_ONLY : 0);
}

/** NaN for anything but a count or nothing. */
function countOf(value: unknown): number {
  const count = value ?? 0;
  return typeof count === "number" && Number.isSafeInteger(count) && count >= 0 ? count : Number.NaN;
}
