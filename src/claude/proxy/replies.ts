import { createParser } from "eventsource-parser";
import type { Mask } from "../../privacy/mask.js";
import { splitUnfinished } from "../../privacy/names/alias.js";
import { isRecord, parseJson } from "../../text/json.js";
import { type Rewriting, rewrite, rewriteData } from "./rewrite.js";

/**
 * The tools whose input gets the real secret back: otherwise an edit would write the placeholder over it, and they
 * can read it from disk anyway. Text, answers, web requests and MCP servers keep the placeholder.
 */
const LOCAL_TOOLS = /^(Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Glob)$/;

type Event = Record<string, unknown>;

/** Puts real names back into one reply. */
export class ReplyResolver {
  readonly #resolving: Rewriting;
  /** By block: the tool that it calls, and what has arrived but was not passed on yet. */
  readonly #open = new Map<unknown, { tool: string; text: string; json: string }>();

  constructor(
    mask: Mask,
    private readonly signatures: Set<string>,
  ) {
    const text = (hidden: string) => mask.names.decode(hidden);
    this.#resolving = {
      text,
      input: (tool) => (LOCAL_TOOLS.test(text(tool)) ? (hidden) => mask.reveal(hidden) : text),
    };
  }

  whole(body: string): string {
    const reply = parseJson(body);
    if (!isRecord(reply)) return body;
    for (const block of Array.isArray(reply.content) ? reply.content : []) this.#noteSignature(block);
    return JSON.stringify(rewrite(reply, this.#resolving));
  }

  async *stream(chunks: AsyncIterable<string>): AsyncGenerator<string> {
    let ready = "";
    const parser = createParser({
      onEvent: ({ event: name, data }) => {
        const event = parseJson(data);
        if (!isRecord(event)) ready += frame(name, data);
        else for (const each of this.#resolve(event)) ready += frame(each.type ?? name, JSON.stringify(each));
      },
      onComment: (comment) => {
        ready += `: ${comment}\n\n`;
      },
    });
    for await (const chunk of chunks) {
      parser.feed(chunk);
      if (ready) yield ready;
      ready = "";
    }
  }

  #resolve(event: Event): Event[] {
    const { type, index, delta, content_block: start } = event;
    const block = this.#open.get(index) ?? { tool: "", text: "", json: "" };
    const deltaOf = (part: Event) => ({ type: "content_block_delta", index, delta: part });
    const readyText = (more: unknown) => {
      const [ready, held] = splitUnfinished(block.text + more);
      block.text = held;
      return this.#resolving.text(ready);
    };
    this.#noteSignature(delta ?? start);
    if (index !== undefined) this.#open.set(index, block);

    if (type === "content_block_start" && isRecord(start)) {
      block.tool = String(start.name);
      if (start.type === "text")
        return [{ ...event, content_block: { ...start, text: readyText(start.text ?? "") } }];
    }
    if (type === "content_block_delta" && isRecord(delta)) {
      if (delta.type === "text_delta")
        return [{ ...event, delta: { ...delta, text: readyText(delta.text) } }];
      if (delta.type === "input_json_delta") {
        // No tool runs before its input is whole. The empty delta shows Claude Code that the stream is alive.
        block.json += delta.partial_json;
        return [deltaOf({ ...delta, partial_json: "" })];
      }
    }
    if (type !== "content_block_stop") return [rewrite(event, this.#resolving) as Event];
    this.#open.delete(index);
    if (block.json) return [deltaOf({ type: "input_json_delta", partial_json: this.#input(block) }), event];
    return block.text
      ? [deltaOf({ type: "text_delta", text: this.#resolving.text(block.text) }), event]
      : [event];
  }

  #input({ tool, json }: { tool: string; json: string }): string {
    const input = parseJson(json);
    // Cut short by the output limit: Claude Code reports that itself.
    if (input === undefined) return this.#resolving.text(json);
    return JSON.stringify(rewriteData(input, this.#resolving.input(tool)));
  }

  #noteSignature(part: unknown): void {
    if (isRecord(part) && part.signature) this.signatures.add(String(part.signature));
  }
}

function frame(name: unknown, data: string): string {
  return `${name ? `event: ${name}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
}
