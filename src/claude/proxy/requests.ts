import { randomInt } from "node:crypto";
import { LRUCache } from "lru-cache";
import { MB } from "../../platform/read-text.js";
import type { Mask, Replacements } from "../../privacy/mask.js";
import { isRecord, parseJson } from "../../text/json.js";
import { MessageCache } from "./message-cache.js";
import { type Rewriting, rewrite } from "./rewrite.js";

const COMMA = Buffer.from(",");

/** Masks request bodies. Each request repeats the conversation, so a text is masked, and counted, once. */
export class RequestMasker {
  readonly replaced: Replacements = { names: 0, secrets: 0 };
  /** The signatures of the thinking that came back through this proxy. */
  readonly ownThinking = new Set<string>();
  readonly #seen = new LRUCache<string, string>({
    maxSize: 32 * MB,
    sizeCalculation: (hidden, text) => hidden.length + text.length + 64,
  });
  readonly #hiding: Rewriting = { text: (text) => this.#hide(text), input: () => this.#hiding.text };
  readonly #messages = new MessageCache((raw) => {
    const message = parseJson(raw.toString());
    if (message === undefined) return undefined;
    return Buffer.from(JSON.stringify(rewrite(this.#withoutPlainThinking(message), this.#hiding)));
  });

  constructor(private readonly mask: Mask) {}

  /** Undefined for anything but a request to the Messages API. */
  body(raw: Buffer): Buffer | undefined {
    const list = this.#messages.maskList(raw);
    // The list that was found may be some other field named "messages". A random number is put in its place, to see
    // whether that parses as the request's own `messages`.
    const marker = randomInt(2 ** 46, 2 ** 47);
    const rest = list && parseJson(`${raw.subarray(0, list.start)}${marker}${raw.subarray(list.end)}`);
    if (!list || !isRequest(rest) || rest.messages[0] !== marker) {
      const request = parseJson(raw.toString());
      return isRequest(request) ? Buffer.from(this.#request(request)) : undefined;
    }
    const [before = "", after = ""] = this.#request(rest).split(String(marker));
    const messages = list.masked.flatMap((message) => [COMMA, message]).slice(1);
    return Buffer.concat([Buffer.from(before), ...messages, Buffer.from(after)]);
  }

  #request(request: { messages: unknown[] }): string {
    const messages = request.messages.map((message) => this.#withoutPlainThinking(message));
    return JSON.stringify(rewrite({ ...request, messages }, this.#hiding));
  }

  #hide(text: string): string {
    const seen = this.#seen.get(text);
    if (seen !== undefined) return seen;
    const { text: hidden, names, secrets } = this.mask.hide(text);
    this.replaced.names += names;
    this.replaced.secrets += secrets;
    this.#seen.set(text, hidden);
    return hidden;
  }

  /** Thinking from before a term was listed holds the real name and cannot be edited, so it is left out. */
  #withoutPlainThinking(message: unknown): unknown {
    if (!isRecord(message) || !Array.isArray(message.content)) return message;
    const content = message.content.filter((block) => {
      if (!isRecord(block) || block.type !== "thinking" || this.ownThinking.has(String(block.signature)))
        return true;
      const { names, secrets } = this.mask.hide(String(block.thinking));
      if (names + secrets === 0 && block.signature) this.ownThinking.add(String(block.signature));
      return names + secrets === 0;
    });
    if (content.length === message.content.length) return message;
    return { ...message, content: content.length > 0 ? content : [{ type: "text", text: "(thinking)" }] };
  }
}

function isRequest(value: unknown): value is { messages: unknown[] } {
  return isRecord(value) && Array.isArray(value.messages);
}
