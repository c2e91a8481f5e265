import * as z from "zod";
import { parseJson } from "../text/json.js";

const count = z.number().catch(0);

const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  is_error: z.boolean().nullish(),
  content: z.string().optional().catch(undefined),
});

const word = z.string().optional().catch(undefined);

const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).optional().catch(undefined),
  server_tool_use: z.object({ web_search_requests: count }).optional().catch(undefined),
  speed: word,
  inference_geo: word,
});
export type ReplyUsage = z.infer<typeof usageSchema>;

const modelUsageSchema = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadInputTokens: count,
  cacheCreationInputTokens: count,
  cacheCreationEphemeral1hInputTokens: count,
  webSearchRequests: count,
  costUSD: count,
  /** `unknown` when the cost is Claude Code's guess. */
  costBasis: word,
});
export type ModelUsage = z.infer<typeof modelUsageSchema>;

/** Times are epoch seconds. */
const rateLimitSchema = z.object({
  status: z.string(),
  resetsAt: z.number().optional().catch(undefined),
  rateLimitType: word,
  isUsingOverage: z.boolean().nullish(),
  overageInUse: z.boolean().nullish(),
  unifiedWindows: z
    .record(z.string(), z.object({ utilization: count, resetsAt: count }))
    .optional()
    .catch(undefined),
});
export type RateLimitInfo = z.infer<typeof rateLimitSchema>;

const resultSchema = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  written_at: z.string().optional(),
  terminal_reason: z.string().nullish(),
  stop_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  result: z.string().nullish(),
  errors: z.array(z.string()).optional(),
  structured_output: z.unknown().optional(),
  // `total_cost_usd` and `modelUsage` also count the earlier calls of a resumed session.
  model_usage_since_last_result: z.record(z.string(), modelUsageSchema).optional(),
});
export type ResultLine = z.infer<typeof resultSchema>;

const lineSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("assistant"),
    error: z.string().optional(),
    request_id: word,
    /** Set on a subagent's lines. */
    parent_tool_use_id: word,
    message: z.object({
      id: z.string(),
      model: z.string(),
      content: z.array(blockSchema),
      stop_reason: z.string().nullish(),
      usage: usageSchema,
    }),
  }),
  z.object({
    type: z.literal("stream_event"),
    event: z.discriminatedUnion("type", [
      z.object({
        type: z.literal("message_start"),
        message: z.object({ id: z.string(), model: z.string().catch(""), usage: usageSchema }),
      }),
      z.object({ type: z.literal("content_block_start"), content_block: z.object({ type: z.string() }) }),
      z.object({
        type: z.literal("content_block_delta"),
        delta: z.object({ text: word, partial_json: word, thinking: word }),
      }),
      z.object({
        type: z.literal("message_delta"),
        delta: z.object({ stop_reason: word }),
        usage: usageSchema,
      }),
      z.object({ type: z.literal("content_block_stop") }),
      z.object({ type: z.literal("message_stop") }),
    ]),
  }),
  z.object({ type: z.literal("user"), message: z.object({ content: z.array(blockSchema) }) }),
  z.object({
    type: z.literal("system"),
    subtype: z.string(),
    attempt: z.number().optional(),
    hook_id: z.string().optional(),
    hook_name: z.string().optional(),
    written_at: z.string().optional(),
    error_status: z.number().nullish(),
    error: word,
    model: word,
    fallback_model: word,
    estimated_tokens_delta: z.number().optional(),
  }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: rateLimitSchema,
  }),
  resultSchema,
]);
export type StreamLine = z.infer<typeof lineSchema>;

/** One line of `--output-format stream-json`; undefined for anything that cst has no use for. */
export function parseStreamLine(line: string): StreamLine | undefined {
  return lineSchema.safeParse(parseJson(line)).data;
}
