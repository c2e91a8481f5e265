import { type ExtraUsage, isExtraUsage } from "../../claude/extra-usage.js";
import { SpendMeter } from "../../claude/meter.js";
import type { RateLimitInfo, StreamLine } from "../../claude/stream.js";
import { sessionSpend } from "../../explore/ledger/session-spend.js";
import type { CallRecord } from "../../runs/schema.js";
import type { ActiveRun } from "../active-run.js";
import { allowsExtraUsage, noteExtraUsage, tightestBudget } from "./allowance.js";
import type { Assignment, OpenCall } from "./assignment.js";

const LOOK_MS = 1000;
/** While a reply streams, the most that `kill -9` can leave uncounted. */
const UNSAVED_USD = 0.002;

/** Keeps an unattended call's cost on disk as it grows, and stops the call when it may buy no further reply. */
export class CallCosts {
  readonly #stop = new AbortController();
  readonly #meter: SpendMeter;
  readonly #startedAt: number;
  readonly #timer = setInterval(() => this.#look(), LOOK_MS);
  #saved: CallRecord["spend"];
  /** Whether there are requests that the stream shows only in part: a subagent's, or a compaction. */
  #hasAsides = false;
  /** Whether the main thread's latest reply gives the role's answer. */
  #isAnswering = false;
  #answers = 0;

  constructor(
    private readonly run: ActiveRun,
    private readonly assignment: Assignment,
    private readonly call: OpenCall,
    private readonly extraUsage: ExtraUsage | undefined,
  ) {
    this.#meter = new SpendMeter(run.plan.config.prices);
    this.#startedAt = Date.parse(call.record.startedAt);
    this.#saved = call.record.spend;
  }

  /** Aborts when the call is to stop. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  add(line: StreamLine): void {
    this.#meter.add(line);
    if (line.type === "rate_limit_event") this.#noteLimit(line.rate_limit_info);
    else this.#follow(line);
    this.#update();
    if (followsReply(line) && !this.call.record.extraUsage)
      this.run.frontend.account?.firstReplies.noteFree(this.assignment.model);
    if (precedesRequest(line) && this.#mustStop()) this.#stop.abort();
  }

  /** For after the call has ended, however it did. */
  close(): void {
    clearInterval(this.#timer);
    this.#catchUp();
  }

  #follow(line: StreamLine): void {
    if (line.type === "result") this.#hasAsides = false;
    if (line.type === "system" && /^(task_started|compact_boundary)$/.test(line.subtype))
      this.#hasAsides = true;
    if (line.type === "stream_event" && line.event.type === "message_start") this.#isAnswering = false;
    if (line.type !== "assistant") return;
    if (line.parent_tool_use_id) this.#readAsides();
    else if (line.message.content.some(({ name }) => name === "StructuredOutput")) {
      this.#isAnswering = true;
      this.#answers++;
    } else if (line.message.stop_reason) this.#isAnswering = false;
  }

  #mustStop(): boolean {
    const { run, assignment } = this;
    // A reply that is streaming is already paid for, so it may finish. So may the role's final answer, and one retry of it.
    if (this.#meter.isStreaming || (this.#isAnswering && this.#answers <= 2)) return false;
    return (
      tightestBudget(run, assignment).leftUsd <= 0 ||
      (this.extraUsage?.periodFor(assignment.model) !== undefined && !allowsExtraUsage(run))
    );
  }

  #noteLimit(info: RateLimitInfo): void {
    this.extraUsage?.note(info, this.assignment.model, this.#startedAt);
    if (this.extraUsage && isExtraUsage(info)) noteExtraUsage(this.run, this.call);
  }

  #look(): void {
    try {
      this.#catchUp();
    } catch (error) {
      this.run.abort(error as Error);
    }
  }

  #catchUp(): void {
    this.#meter.passTime();
    if (this.#hasAsides) this.#readAsides();
    this.#update();
  }

  #readAsides(): void {
    const { prices } = this.run.plan.config;
    this.#meter.setLogged(sessionSpend(this.call.record.session, { prices, asidesSince: this.#startedAt }));
  }

  #update(): void {
    const { run, call } = this;
    const { total, isEstimated, isStreaming, unpricedModels } = this.#meter;
    call.update({
      spend: total,
      estimated: isEstimated || undefined,
      durationMs: Date.now() - this.#startedAt,
    });
    call.noteUnpriced(unpricedModels);
    const moved = Math.abs(total.costUsd - this.#saved.costUsd);
    if (total.requests === this.#saved.requests && moved <= (isStreaming ? UNSAVED_USD : 0)) return;
    run.record();
    this.#saved = total;
  }
}

/** Whether this line shows that a reply came, and is late enough for its rate limit status to be known. */
function followsReply(line: StreamLine): boolean {
  return line.type === "rate_limit_event" ? line.rate_limit_info.status !== "rejected" : line.type === "user";
}

/** Whether Claude Code may follow this line with another request. */
function precedesRequest(line: StreamLine): boolean {
  switch (line.type) {
    case "stream_event":
      return line.event.type === "message_stop";
    case "system":
      return line.subtype === "api_retry";
    case "assistant":
      return !line.error;
    default:
      return line.type === "rate_limit_event";
  }
}
