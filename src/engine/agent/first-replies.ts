import { EventEmitter, once } from "node:events";

/**
 * Only a paid reply shows that a subscription is on extra usage. So that a batch buys one such reply, not one for
 * each job, its calls go one at a time until their model has answered within the subscription.
 */
export class FirstReplies {
  readonly #freeModels = new Set<string>();
  readonly #events = new EventEmitter<{ turn: [] }>().setMaxListeners(0);
  /** The call that is finding out. */
  #leader: { model: string } | undefined;

  /** Returns when a call to this model may start, with a function to call once it is over. */
  async takeTurn(model: string, signal: AbortSignal): Promise<() => void> {
    while (this.#leader && !this.#freeModels.has(model)) await once(this.#events, "turn", { signal });
    const call = { model };
    if (!this.#freeModels.has(model)) this.#leader = call;
    return () => {
      if (this.#leader === call) this.#passTurn();
    };
  }

  noteFree(model: string): void {
    this.#freeModels.add(model);
    if (this.#leader?.model === model) this.#passTurn();
  }

  #passTurn(): void {
    this.#leader = undefined;
    this.#events.emit("turn");
  }
}
