import { isRecord } from "../../text/json.js";

type Change = (text: string) => string;

export interface Rewriting {
  text: Change;
  /** How to change the input of a call to this tool. `tool` is its name before rewriting. */
  input(tool: string): Change;
}

const words = (list: string) => new Set(list.split(/\s+/));

/** Fields whose value the API defines or made itself: a term that happens to match one must not change it. */
const FIXED = words(`type role id tool_use_id tool_id file_id model media_type signature encrypted_content
  encrypted_index cache_control thinking context_management effort service_tier speed inference_geo
  stop_reason usage container anthropic_beta betas allowed_callers error_code`);

/** The API's other fields. An unknown field's name may be the user's, so it is rewritten like any text. */
const FIELDS =
  words(`messages system tools tool_choice metadata user_id max_tokens stream temperature top_p top_k
  stop_sequences stop_sequence output_config output_format format schema content text name description input
  input_schema input_examples source data url title context citations cited_text is_error tool_name strict
  defer_loading eager_input_streaming disable_parallel_tool_use max_uses allowed_domains blocked_domains caller
  enabled page_age task_budget total remaining message error delta index content_block`);

/** The API recognises Claude Code by these lines, which hold nothing of the user's. */
const PREAMBLE =
  /^(x-anthropic-billing-header:( cc\w+=[\w.-]+;)+|You are (Claude Code, Anthropic's official CLI for Claude(, running within the Claude Agent SDK)?|a Claude agent, built on Anthropic's Claude Agent SDK)\.)$/;

/** A copy of a request or reply with all of its text changed, and none of its structure. */
export function rewrite(value: unknown, how: Rewriting): unknown {
  if (typeof value === "string") return PREAMBLE.test(value) ? value : how.text(value);
  if (Array.isArray(value)) return value.map((item) => rewrite(item, how));
  // Thinking is signed: it stays as the model wrote it, aliases and all.
  if (!isRecord(value) || /^(base64|(redacted_)?thinking)$/.test(String(value.type))) return value;
  return mapEntries(value, (key, item) => {
    if (FIXED.has(key) || (key === "name" && isApiTool(value))) return [key, item];
    if (key === "input") return [key, rewriteData(item, how.input(String(value.name)))];
    if (key === "input_examples") return [key, rewriteData(item, how.text)];
    if (key === "input_schema" || key === "schema") return [key, rewriteSchema(item, how.text)];
    return [FIELDS.has(key) ? key : how.text(key), rewrite(item, how)];
  });
}

/** Changes every string and every key. */
export function rewriteData(value: unknown, change: Change): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => rewriteData(item, change));
  return isRecord(value) ? mapEntries(value, (key, item) => [change(key), rewriteData(item, change)]) : value;
}

/** Changes a JSON Schema so that it describes the changed data. */
function rewriteSchema(schema: unknown, change: Change): unknown {
  if (Array.isArray(schema)) return schema.map((item) => rewriteSchema(item, change));
  if (!isRecord(schema)) return rewriteData(schema, change);
  return mapEntries(schema, (key, item) => {
    if (/^(type|format|\$schema)$/.test(key)) return [key, item];
    if (/^(\$defs|definitions|dependen\w+|(patternP|p)roperties)$/.test(key) && isRecord(item))
      return [key, mapEntries(item, (name, child) => [change(name), rewriteSchema(child, change)])];
    if (/^(enum|const|default|examples)$/.test(key)) return [key, rewriteData(item, change)];
    return key.startsWith("x-")
      ? [change(key), rewriteData(item, change)]
      : [key, rewriteSchema(item, change)];
  });
}

/** Tools such as `web_search_20250305` run at the API, which knows them by name. */
function isApiTool({ type }: Record<string, unknown>): boolean {
  return /^server_tool_use$|_\d{8}$/.test(String(type));
}

function mapEntries(
  record: Record<string, unknown>,
  change: (key: string, item: unknown) => [string, unknown],
) {
  return Object.fromEntries(Object.entries(record).map(([key, item]) => change(key, item)));
}
