import { promptSize, type Tokens } from "../../claude/prices.js";
import { AGENT_TOOLS, EDITING_TOOLS } from "../../claude/tool-names.js";
import type { Outline } from "../api/timeline.js";
import { asText, count, type Fields, fields, label } from "../fields.js";
import { usagesIn } from "../ledger/line-usage.js";
import { requestKey, taggedKey } from "../ledger/rows.js";
import { type Part, promptLabel } from "./parts.js";
import type { ByteSpan } from "./read-lines.js";
import * as tools from "./tools.js";

/** Where a part lies, and its estimated size in the model's context. */
export interface PartPosition extends ByteSpan {
  part: number;
  at: number;
  tokens: number;
}

/** What is kept in memory of one part. Its text stays on disk. */
export interface ThreadEntry extends Outline, PartPosition {
  group?: string;
  label?: string;
  file?: string;
  /** The lines that a Read asked for. */
  range?: string;
  result?: PartPosition;
  agent?: string;
  rewound?: boolean;
}

/** The input side of one request, which is the same on each of its lines. */
export interface Turn extends Tokens {
  /** Its key in the ledger. */
  key: number;
  /** The first entry of its response. */
  n: number;
  at: number;
  model: string;
  size: number;
}

/** A call that starts a subagent. */
export interface Delegation {
  entry: ThreadEntry;
  callId: string;
  type: string;
  prompt: string;
}

const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1500;

/** The index of one conversation: the main one, or a subagent's. */
export class TranscriptThread {
  readonly entries: ThreadEntry[] = [];
  readonly turns: Turn[] = [];
  readonly delegations: Delegation[] = [];
  readonly #waiting = new Map<string, ThreadEntry>();
  readonly #promptParents = new Set<string>();
  readonly #requests = new Set<number>();

  constructor(
    readonly id: string,
    readonly path: string,
  ) {}

  add(record: Fields, parts: Part[], span: ByteSpan): void {
    const at = Date.parse(asText(record.timestamp)) || (this.entries.at(-1)?.at ?? 0);
    if (record.type === "assistant") this.#addTurn(record, at);
    for (const [index, part] of parts.entries()) {
      const place = { offset: span.offset, length: span.length, part: index, at, tokens: tokensOf(part) };
      if (part.kind === "result") {
        this.#addResult(part, place);
        continue;
      }
      const entry: ThreadEntry = { n: this.entries.length, kind: part.kind, failed: part.failed, ...place };
      this.entries.push(entry);
      if (part.kind === "tool") this.#describeCall(entry, part);
      if (part.kind === "prompt") this.#describePrompt(entry, part, asText(record.parentUuid));
      if (part.kind === "compaction") {
        entry.label = part.name;
        entry.tokens = count(fields(record.compactMetadata).preTokens);
      }
      // Hook chatter and the like is shown to the user, never sent to the model.
      else if (record.type === "system") entry.tokens = 0;
    }
  }

  #describePrompt(entry: ThreadEntry, part: Part, parent: string): void {
    entry.label = promptLabel(part.text) || "(image)";
    if (this.#promptParents.has(parent)) entry.rewound = true;
    if (parent) this.#promptParents.add(parent);
  }

  #describeCall(entry: ThreadEntry, part: Part): void {
    const { name = "", input = {}, callId = "" } = part;
    entry.group = tools.groupOf(name, input);
    entry.label = label(tools.subjectOf(input));
    entry.file = tools.fileOf(input) || undefined;
    if (name === "Read") entry.range = `${count(input.offset)}+${count(input.limit)}`;
    if (EDITING_TOOLS.includes(name)) entry.change = tools.diffSize(tools.diffOf(part));
    if (AGENT_TOOLS.includes(name)) {
      const [type, prompt] = [label(asText(input.subagent_type)), promptLabel(asText(input.prompt))];
      this.delegations.push({ entry, callId, type, prompt });
    }
    this.#waiting.set(callId, entry);
  }

  #addResult({ callId = "", failed, outcome = {} }: Part, place: PartPosition): void {
    let entry = this.#waiting.get(callId);
    this.#waiting.delete(callId);
    if (!entry) {
      // The call's line was damaged; its result is still worth reading.
      entry = { n: this.entries.length, kind: "tool", group: "unknown", ...place, tokens: 0 };
      this.entries.push(entry);
    }
    entry.result = place;
    entry.failed = failed;
    const applied = tools.appliedDiff(outcome);
    if (entry.change && applied.length > 0) entry.change = tools.diffSize(applied);
    if (asText(outcome.agentId)) entry.agent = asText(outcome.agentId);
  }

  #addTurn(record: Fields, at: number): void {
    const usage = usagesIn(record)?.[0];
    if (!usage) return;
    const key = taggedKey(requestKey(usage.id, usage), usage.flags);
    if (this.#requests.has(key)) return;
    this.#requests.add(key);
    const { model, input, cacheRead, cacheWrite5m, cacheWrite1h } = usage;
    const [n, size] = [this.entries.length, promptSize(usage)];
    this.turns.push({ key, n, at, model, size, input, output: 0, cacheRead, cacheWrite5m, cacheWrite1h });
  }
}

function tokensOf({ text, input, images = [] }: Part): number {
  const characters = input ? JSON.stringify(input).length : text.length;
  return Math.ceil(characters / CHARACTERS_PER_TOKEN) + images.length * TOKENS_PER_IMAGE;
}
