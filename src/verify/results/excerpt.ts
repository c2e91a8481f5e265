import { stripVTControlCharacters } from "node:util";
import { fromAll } from "../../ecosystems/registry.js";
import { clip } from "../../text/text.js";

const LIMIT = 4000;
const TAIL = 800;
const LONGEST_LINE = 300;
const LONGEST_RAW = 1200;
const BEFORE = 4;
const AFTER = 24;

const NOISE = new RegExp(
  fromAll(({ commands }) => commands.noise)
    .map(({ source }) => source)
    .join("|"),
);

const FAILURE =
  /^\s*(not ok |[✖✗×●] |\d+\) |E {2,}|_{3,} .* _{3,}$|Traceback )|\bFAIL(ED|URE)?\b|\b\w*(Error|Exception)\b|\berror\b|\bERROR\b|\bpanic(ked)?\b|^\s*\S+\.\w+:\d+(:\d+)?: /;

/** Keeps the lines around the first failures, and the closing summary, in fixed memory. */
export class Excerpt {
  #failures: string[] = [];
  #size = 0;
  /** The latest lines that are in no failure's surroundings. */
  #recent: string[] = [];
  #recentSize = 0;
  #dropped = false;
  #following = 0;

  constructor(
    private readonly tree: string,
    private readonly redact = (text: string) => text,
  ) {}

  line(raw: string): void {
    // A slice would keep the whole of a huge line alive; a copy does not.
    const start = raw.length > LONGEST_RAW ? Buffer.from(raw.slice(0, LONGEST_RAW)).toString() : raw;
    const plain = stripVTControlCharacters(start).trimEnd();
    // A progress bar redraws its line; only the last state counts.
    const shown = plain.slice(plain.lastIndexOf("\r") + 1).replace(/[^\P{Cc}\t]/gu, "");
    if (!shown || NOISE.test(shown)) return;
    // Half of a secret would no longer be recognised.
    const line = clip(
      (shown.length > LONGEST_LINE ? this.redact(shown) : shown)
        .replaceAll(`file://${this.tree}/`, "")
        .replaceAll(`${this.tree}/`, ""),
      LONGEST_LINE,
    );
    const room = this.#size + line.length < LIMIT - TAIL;
    if (room && FAILURE.test(line)) {
      const lead = this.#recent.slice(-BEFORE);
      if (this.#dropped || lead.length < this.#recent.length) lead.unshift("…");
      for (const earlier of lead) this.#keep(earlier);
      [this.#recent, this.#recentSize, this.#dropped, this.#following] = [[], 0, false, AFTER];
      this.#keep(line);
    } else if (room && this.#following-- > 0) this.#keep(line);
    else this.#remember(line);
  }

  toString(): string {
    return clip(
      this.redact([...this.#failures, ...(this.#dropped ? ["…"] : []), ...this.#recent].join("\n")),
      LIMIT + LONGEST_LINE,
    );
  }

  #keep(line: string): void {
    this.#failures.push(line);
    this.#size += line.length + 1;
  }

  #remember(line: string): void {
    this.#following = 0;
    this.#recent.push(line);
    this.#recentSize += line.length + 1;
    while (this.#recent.length > 1 && this.#size + this.#recentSize > LIMIT) {
      this.#recentSize -= (this.#recent.shift()?.length ?? 0) + 1;
      this.#dropped = true;
    }
  }
}

export function excerptOf(output: string, tree: string): string {
  const excerpt = new Excerpt(tree);
  for (const line of output.split("\n")) excerpt.line(line);
  return excerpt.toString();
}
