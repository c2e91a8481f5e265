import type { FoundSecret } from "./secret.js";

/** No shorter value is looked for: it would turn up by chance. */
const SHORTEST = 6;
const FILTER_BITS = 18;

/**
 * Finds any number of exact values in one pass. A regular expression of them all would try each in turn,
 * and could not learn another.
 */
export class ValueIndex {
  readonly #kinds = new Map<string, string>();
  /** The lengths of the values that begin with the same characters, longest first. */
  readonly #lengths = new Map<string, number[]>();
  /** By the hash of a beginning: whether any value has it. This spares nearly every look-up. */
  readonly #filter = new Uint8Array(2 ** FILTER_BITS);

  add(value: string, kind: string): void {
    if (value.length < SHORTEST || this.#kinds.has(value)) return;
    this.#kinds.set(value, kind);
    const beginning = value.slice(0, SHORTEST);
    const lengths = new Set(this.#lengths.get(beginning)).add(value.length);
    this.#lengths.set(
      beginning,
      [...lengths].sort((a, b) => b - a),
    );
    this.#filter[hashAt(value, 0)] = 1;
  }

  /** The longest value at each place. Two of them may overlap. */
  find(text: string): FoundSecret[] {
    const found: FoundSecret[] = [];
    if (this.#kinds.size === 0) return found;
    for (let start = 0; start + SHORTEST <= text.length; start++) {
      if (!this.#filter[hashAt(text, start)]) continue;
      for (const length of this.#lengths.get(text.slice(start, start + SHORTEST)) ?? []) {
        const kind = start + length <= text.length && this.#kinds.get(text.slice(start, start + length));
        if (!kind) continue;
        found.push({ start, end: start + length, kind });
        break;
      }
    }
    return found;
  }
}

/** A short hash of how a value begins. It says where the value may stand in a text, and does not give it away. */
export function beginningOf(value: string): number {
  return hashAt(value, 0);
}

/** The `beginningOf` every value that a text could hold. */
export function beginningsIn(text: string): Set<number> {
  return new Set(Array.from({ length: text.length - SHORTEST + 1 }, (_, start) => hashAt(text, start)));
}

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + SHORTEST; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
  return hash & (2 ** FILTER_BITS - 1);
}
