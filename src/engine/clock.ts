const TICK_MS = 100;

/** Counts a run's working time across resumes, and enforces limits on it. */
export class WorkClock {
  #since: number | undefined;

  constructor(private bankedMs: number) {}

  get workedMs(): number {
    return Math.round(this.bankedMs + (this.#since === undefined ? 0 : performance.now() - this.#since));
  }

  start(): void {
    this.#since = performance.now();
  }

  stop(): void {
    this.bankedMs = this.workedMs;
    this.#since = undefined;
  }

  /** Calls `onReached` once the working time is `totalMs`. Gives a function that lifts the limit. */
  limit(totalMs: number, onReached: () => void): () => void {
    const check = () => this.workedMs >= totalMs && onReached();
    const timer = setInterval(check, TICK_MS);
    check();
    return () => clearInterval(timer);
  }

  /** Waiting for a person or for a usage limit is not work. */
  async excluding<T>(wait: () => Promise<T>): Promise<T> {
    this.stop();
    try {
      return await wait();
    } finally {
      this.start();
    }
  }
}
