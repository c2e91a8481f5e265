import { isPlausibleTime, surchargeFlags } from "./line-usage.js";
import { FINISHED, type LineUsage, requestTag, SUBAGENT } from "./rows.js";

/**
 * The lines that Claude Code writes most, recognised from their two ends without parsing what lies between.
 * The patterns are strict: a line that differs in any way is left to JSON.parse.
 */

/** Records that hold nothing to count. */
export const IDLE_TYPES = [
  "user",
  "system",
  "summary",
  "custom-title",
  "ai-title",
  "last-prompt",
  "tag",
  "agent-name",
  "agent-color",
  "agent-setting",
  "pr-link",
  "mode",
  "permission-mode",
  "worktree-state",
  "file-history-snapshot",
  "file-history-delta",
  "attribution-snapshot",
  "content-replacement",
  "queue-operation",
  "call-started",
  "tools-used",
  "api-request",
  "api-request-shape",
  "api-request-blob",
  "api-request-route",
  "atis-latch",
];

const SCALAR = String.raw`(?:"[^"\\]*(?:\\.[^"\\]*)*"|null|true|false|\d+)`;
/** A field that has no bearing on the count. */
const OTHER = String.raw`"(?!(?:type|timestamp|requestSessionId|isSidechain|message|usage|id|model|stop_reason|requestId)")\w+":${SCALAR}`;
const NAME = String.raw`"([\w.:@/[\]-]+)"`;
const COUNT = String.raw`(0|[1-9]\d{0,14})`;
/** A value that is at most an object of scalars. */
const FLAT = String.raw`(?:${SCALAR}|\{(?:"\w+":${SCALAR},?)*\})`;

const IDLE =
  `"type":"(?:${IDLE_TYPES.join("|")})"` +
  String.raw`|(?:"type":"attachment",)?"attachment":\{"type":"(?!model_call")\w+"` +
  String.raw`|"type":"progress","data":\{(?:"type":"(?!agent_progress")\w+"|"message":\{"type":"user")`;
const RESPONSE =
  String.raw`("type":"assistant",)?"message":\{(?:"model":${NAME},"id":${NAME},"type":"message","role":"assistant"` +
  String.raw`|"id":${NAME},"type":"message","role":"assistant","model":${NAME}),"content":\[`;
/** One pattern for both kinds, because a pattern is slowest when it fails. */
const HEAD = new RegExp(
  String.raw`^\{(?:"parentUuid":${SCALAR},"isSidechain":(?:false|(true)),)?(?:${OTHER},)*(?:${RESPONSE}|${IDLE})`,
);
const HEAD_BYTES = 768;
/** The pattern would run out of stack on a tail of megabytes. */
const TAIL_BYTES = 8192;
const CLOSING_BRACE = 125;

const SPLIT =
  String.raw`,"cache_creation":\{(?:"ephemeral_5m_input_tokens":\d+,)?"ephemeral_1h_input_tokens":${COUNT}` +
  String.raw`(?:,"ephemeral_5m_input_tokens":\d+)?\}`;
const ITERATION = String.raw`\{(?:"(?!type")\w+":${FLAT},)*"type":"message"(?:,"model":${SCALAR})?\}`;
/** Versions differ in whether it stands before or after the line's type. */
const REQUEST_ID = `(?:,"requestId":${NAME}(?:,${OTHER})*)?`;
const CONTENT_END = '],"stop_reason":';
const TAIL = new RegExp(
  String.raw`\],"stop_reason":(?:null|("\w+"))(?:,${OTHER})*,"usage":\{"input_tokens":${COUNT}` +
    `,"cache_creation_input_tokens":${COUNT},"cache_read_input_tokens":${COUNT}(?:${SPLIT})?` +
    `,"output_tokens":${COUNT}(?:,"output_tokens_details":${FLAT})?` +
    String.raw`(?:,"server_tool_use":\{"web_search_requests":${COUNT}(?:,"web_fetch_requests":\d+)?\})?` +
    String.raw`(?:,"service_tier":${SCALAR})?(?:${SPLIT})?(?:,"inference_geo":"(\w*)")?` +
    String.raw`(?:,"iterations":\[(?:${ITERATION})?\])?(?:,"speed":"(\w*)")?(?:,"fallback_credit":null)?\}` +
    String.raw`(?:,${OTHER})*\}(?:,${OTHER})*${REQUEST_ID}(,"type":"assistant")?(?:,${OTHER})*${REQUEST_ID}` +
    String.raw`,"timestamp":"([\d:.TZ-]+)"(?:,${OTHER})*(?:,"requestSessionId":${NAME}(?:,${OTHER})*)?\}$`,
  "y",
);

/**
 * What the line between two offsets holds; undefined when its shape is not familiar. Most bytes are tool
 * results, which are passed over undecoded. Latin-1 is a plain copy of the rest.
 */
export function recognise(buffer: Buffer, start: number, end: number): LineUsage | "idle" | undefined {
  if (buffer[end - 1] !== CLOSING_BRACE) return undefined;
  const head = HEAD.exec(buffer.toString("latin1", start, Math.min(end, start + HEAD_BYTES)));
  if (!head) return undefined;
  return (head[3] ?? head[5]) ? usageOn(buffer.toString("latin1", start, end), head) : "idle";
}

function usageOn(line: string, head: RegExpExecArray): LineUsage | undefined {
  TAIL.lastIndex = line.indexOf(CONTENT_END, head[0].length);
  const tail = line.length - TAIL.lastIndex < TAIL_BYTES && TAIL.exec(line);
  if (!tail || !(head[2] ?? tail[12])) return undefined;
  // A record written straight after a cut-off one would lend it its counts.
  if (line.includes('Uuid":', head[0].length)) return undefined;
  const time = Date.parse(tail[14] as string);
  if (!isPlausibleTime(time)) return undefined;
  const cacheWrite1h = Number(tail[8] ?? tail[5] ?? 0);
  return {
    id: (head[4] ?? head[5]) as string,
    time,
    model: (head[3] ?? head[6]) as string,
    owner: tail[15],
    flags:
      (tail[1] ? FINISHED : 0) |
      (head[1] ? SUBAGENT : 0) |
      surchargeFlags(tail[10], tail[9]) |
      requestTag(tail[13] ?? tail[11]),
    input: Number(tail[2]),
    output: Number(tail[6]),
    cacheWrite5m: Math.max(0, Number(tail[3]) - cacheWrite1h),
    cacheWrite1h,
    cacheRead: Number(tail[4]),
    webSearches: Number(tail[7] ?? 0),
  };
}
