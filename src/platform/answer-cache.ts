import { join } from "node:path";
import * as z from "zod";
import { orNothing } from "../text/errors.js";
import type { Repository } from "./repository.js";
import { readState, writeState } from "./state.js";

/** Answers kept from one command to the next. A key must name all that its answer depends on. */
export class AnswerCache<T> {
  readonly #file: string;
  readonly #used = new Map<string, T>();
  readonly #known: Map<string, T>;

  constructor(repository: Repository, name: string, answer: z.ZodType<T>) {
    this.#file = join(repository.stateDir, "cache", `${name}.json`);
    const schema = z.object({ version: z.literal(1), answers: z.array(z.tuple([z.string(), answer])) });
    // A damaged cache is ignored, and the answers are worked out afresh.
    this.#known = new Map(orNothing(() => readState(this.#file, schema))?.answers);
  }

  recall(key: string): T | undefined {
    const answer = this.#known.get(key);
    return answer === undefined ? undefined : this.keep(key, answer);
  }

  keep(key: string, answer: T): T {
    this.#used.set(key, answer);
    return answer;
  }

  /** Stores the answers that were used, and forgets the rest. */
  save(): void {
    if (this.#used.size === this.#known.size && [...this.#used.keys()].every((key) => this.#known.has(key)))
      return;

    // In a read-only repository, the command works without saving its answers.
    orNothing(() => writeState(this.#file, { version: 1, answers: [...this.#used] }));
  }
}
