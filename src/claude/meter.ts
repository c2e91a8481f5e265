import {
  addSpend,
  type BudgetPrice,
  budgetPrice,
  costAt,
  noSpend,
  type PriceOverrides,
  type Spend,
  type Surcharges,
  type Tokens,
} from "./prices.js";
import type { ModelUsage, ReplyUsage, ResultLine, StreamLine } from "./stream.js";

type AssistantLine = Extract<StreamLine, { type: "assistant" }>;
type StreamEvent = Extract<StreamLine, { type: "stream_event" }>["event"];

/** For estimating uncounted output, as in a reply that was cut off. Both err towards a higher cost. */
const BYTES_PER_TOKEN = 3;
const THINKING_TOKENS_PER_MS = 0.08;
const LONGEST_THINKING_TOKENS = 64_000;

const TOKEN_KINDS = ["input", "output", "cacheWrite5m", "cacheWrite1h", "cacheRead"] as const;

/**
 * What one call has cost so far. Claude Code gives its own figure only with its result, which an interrupted call
 * never sends, and which knows neither the user's prices nor the output of a reply that was cut off.
 */
export class SpendMeter {
  #settled = noSpend();
  #settledOnEstimate = false;
  readonly #settledUnpriced = new Set<string>();
  /** The main thread's replies since the last result. Not keyed by id, as a gateway may reuse ids. */
  #replies: Reply[] = [];
  #subagentReplies: Reply[] = [];
  readonly #unstreamed = new Map<string, Reply>();
  #logged = noSpend();
  #streaming: Reply | undefined;
  /** The model that Claude Code asks for. A gateway may answer under another name. */
  #requested = "";

  constructor(private readonly prices: PriceOverrides) {}

  get total(): Spend {
    const seen = spendOf(this.#subagentReplies);
    const subagents = this.#logged.costUsd > seen.costUsd ? this.#logged : seen;
    return [spendOf(this.#replies), subagents].reduce(addSpend, this.#settled);
  }

  get isStreaming(): boolean {
    return this.#streaming !== undefined;
  }

  /** Whether `total` includes an estimate, for output that the API never counted. */
  get isEstimated(): boolean {
    return this.#settledOnEstimate || this.#open.some(({ isCounted }) => !isCounted);
  }

  /** The models that `total` holds at a stand-in price. */
  get unpricedModels(): string[] {
    const open = this.#open.filter(({ pricing }) => pricing.source === "stand-in").map(({ model }) => model);
    return [...new Set([...this.#settledUnpriced, ...open])];
  }

  get #open(): Reply[] {
    return [...this.#replies, ...this.#subagentReplies];
  }

  add(line: StreamLine, now = Date.now()): void {
    this.passTime(now);
    if (line.type === "stream_event") this.#addEvent(line.event, now);
    else if (line.type === "assistant") this.#addBlock(line);
    else if (line.type === "result") this.#settle(line);
    else if (line.type === "system") {
      if (line.subtype === "init") this.#requested = line.model ?? "";
      this.#requested = line.fallback_model ?? this.#requested;
      if (this.#streaming) this.#streaming.thinkingTokens += line.estimated_tokens_delta ?? 0;
    }
  }

  /** Hidden thinking may stream nothing at all, so how long it lasts is the only measure of it. */
  passTime(now = Date.now()): void {
    const reply = this.#streaming;
    if (reply?.thinkingSince === undefined) return;
    reply.thinkingMs += now - reply.thinkingSince;
    reply.thinkingSince = now;
  }

  /** What the transcript holds of this call's subagents and side calls, which the stream shows only in part. */
  setLogged(spend: Spend): void {
    this.#logged = spend;
  }

  #addEvent(event: StreamEvent, now: number): void {
    if (event.type === "message_start") {
      this.#streaming = this.#newReply(event.message);
      this.#replies.push(this.#streaming);
    }
    const reply = this.#streaming;
    if (!reply) return;
    switch (event.type) {
      case "content_block_start":
        reply.thinkingSince = event.content_block.type.endsWith("thinking") ? now : undefined;
        return;
      case "content_block_delta": {
        const { text, partial_json, thinking } = event.delta;
        reply.bytes += Buffer.byteLength(text ?? partial_json ?? thinking ?? "");
        return;
      }
      case "content_block_stop":
        reply.thinkingSince = undefined;
        return;
      case "message_delta":
        // Claude Code closes a dropped stream itself, with the counts of its start and no stop reason.
        reply.count(event.usage, Boolean(event.delta.stop_reason));
        return;
      case "message_stop":
        this.#streaming = undefined;
    }
  }

  /** Each block of a reply comes as its own line. Only these show a subagent's reply, or one that was not streamed. */
  #addBlock({ message, parent_tool_use_id: agent, request_id }: AssistantLine): void {
    // A local notice, such as an API error.
    if (message.model === "<synthetic>") return;
    const isWhole = Boolean(message.stop_reason);
    if (!agent && (this.#streaming || (!isWhole && this.#replies.at(-1)?.id === message.id))) return;
    const { input_tokens, cache_read_input_tokens } = message.usage;
    const key = [agent, message.id, request_id, input_tokens, cache_read_input_tokens].join();
    let reply = this.#unstreamed.get(key);
    if (!reply) {
      reply = this.#newReply(message);
      this.#unstreamed.set(key, reply);
      (agent ? this.#subagentReplies : this.#replies).push(reply);
    }
    reply.count(message.usage, isWhole);
    reply.bytes += Buffer.byteLength(JSON.stringify(message.content));
  }

  #newReply({ id, model, usage }: { id: string; model: string; usage: ReplyUsage }): Reply {
    return new Reply(id, model, budgetPrice([model, this.#requested], this.prices), usage);
  }

  #settle({ model_usage_since_last_result: byModel }: ResultLine): void {
    if (!byModel) return;
    const nameOf = ({ model }: Reply) => (model in byModel ? model : this.#requested);
    const repliesOf = (model: string) => this.#replies.filter((reply) => nameOf(reply) === model);
    const parts = Object.entries(byModel).map(([model, usage]) =>
      this.#settleModel(model, usage, repliesOf(model)),
    );
    const unreported = this.#replies.filter((reply) => !(nameOf(reply) in byModel));
    // If the stream and the result name a model differently, the result's figures already include the finished
    // replies.
    parts.push(spendOf(unreported.filter(({ isCounted }) => !isCounted || parts.length === 0)));
    const { requests } = this.total;
    this.#settled = { ...parts.reduce(addSpend, this.#settled), requests };
    this.#settledOnEstimate ||= this.#replies.some(({ isCounted }) => !isCounted);
    this.#replies = [];
    this.#subagentReplies = [];
    this.#unstreamed.clear();
    this.#logged = noSpend();
  }

  #settleModel(model: string, usage: ModelUsage, replies: Reply[]): Spend {
    const reported = {
      input: usage.inputTokens,
      output: usage.outputTokens,
      cacheWrite5m: usage.cacheCreationInputTokens - usage.cacheCreationEphemeral1hInputTokens,
      cacheWrite1h: usage.cacheCreationEphemeral1hInputTokens,
      cacheRead: usage.cacheReadInputTokens,
    };
    const seen = spendOf(replies);
    const { price, source } = budgetPrice([model, ...replies.map((reply) => reply.model)], this.prices);
    const { fast = false, usOnly = false } = replies[0]?.charges ?? {};
    const costOf = (tokens: Tokens, webSearches = 0) => costAt(price, tokens, { fast, usOnly, webSearches });
    // Claude Code may have counted less of a reply that was cut off, such as none of its hidden thinking.
    const uncounted = excess(seen, replies.every(({ isCounted }) => isCounted) ? seen : reported);
    const claudesUsd = usage.costUSD + costOf(uncounted);
    const unseenSearches = replies.reduce(
      (rest, { charges }) => rest - charges.webSearches,
      usage.webSearchRequests,
    );
    const ownUsd = seen.costUsd + costOf(excess(reported, seen), Math.max(0, unseenSearches));
    // Claude Code may know a model that is newer than cst, or an organisation's own rates.
    const isGuess = source === "stand-in" && (usage.costBasis ?? "unknown") === "unknown";
    if (isGuess) this.#settledUnpriced.add(model);
    const costUsd = source === "config" ? ownUsd : isGuess ? Math.max(ownUsd, claudesUsd) : claudesUsd;
    return addSpend({ ...reported, requests: 0, costUsd }, { ...noSpend(), ...uncounted });
  }
}

/** One request, as far as the stream has shown it. */
class Reply {
  readonly charges: Tokens & Surcharges = { ...noSpend(), fast: false, usOnly: false, webSearches: 0 };
  /** Whether the API has given its final output count. */
  isCounted = false;
  bytes = 0;
  thinkingTokens = 0;
  thinkingMs = 0;
  thinkingSince: number | undefined;

  constructor(
    readonly id: string,
    readonly model: string,
    readonly pricing: BudgetPrice,
    usage: ReplyUsage,
  ) {
    this.count(usage, false);
  }

  /** Keeps the highest counts: the last event may repeat them, omit them or be the first to give them. */
  count(usage: ReplyUsage, isFinal: boolean): void {
    const { charges } = this;
    const raise = (kind: keyof Tokens | "webSearches", count = 0) => {
      charges[kind] = Math.max(charges[kind], count);
    };
    const written = Math.max(charges.cacheWrite5m + charges.cacheWrite1h, usage.cache_creation_input_tokens);
    raise("input", usage.input_tokens);
    raise("output", usage.output_tokens);
    raise("cacheRead", usage.cache_read_input_tokens);
    raise("cacheWrite1h", usage.cache_creation?.ephemeral_1h_input_tokens);
    raise("webSearches", usage.server_tool_use?.web_search_requests);
    charges.cacheWrite5m = Math.max(0, written - charges.cacheWrite1h);
    charges.fast ||= usage.speed === "fast";
    charges.usOnly ||= usage.inference_geo === "us";
    this.isCounted ||= isFinal && usage.output_tokens > 0;
  }

  get spend(): Spend {
    const timed = Math.min(this.thinkingMs * THINKING_TOKENS_PER_MS, LONGEST_THINKING_TOKENS);
    const estimate = Math.ceil(this.bytes / BYTES_PER_TOKEN + Math.max(this.thinkingTokens, timed));
    const charges = { ...this.charges, output: Math.max(this.charges.output, this.isCounted ? 0 : estimate) };
    return { ...charges, requests: 1, costUsd: costAt(this.pricing.price, charges, charges) };
  }
}

function spendOf(replies: Reply[]): Spend {
  return replies.map(({ spend }) => spend).reduce(addSpend, noSpend());
}

/** How many tokens of each kind `tokens` has beyond `other`. */
function excess(tokens: Tokens, other: Tokens): Tokens {
  const more: Tokens = noSpend();
  for (const kind of TOKEN_KINDS) more[kind] = Math.max(0, tokens[kind] - other[kind]);
  return more;
}
