import { firstAbove } from "./activity.js";
import type { TranscriptThread, Turn } from "./thread.js";

/** Text hardly ever has more than this many times its estimated tokens. Growth beyond that came from elsewhere. */
const MOST_SCALE = 2;
const SOURCES = {
  prompt: "Prompts",
  reply: "Replies",
  thinking: "Thinking",
  context: "Injected text",
  notice: "Local commands",
};

export type ContextCurve = ReturnType<typeof contextCurveOf>;

/** The size of each request's prompt, the entry that answers it, and the requests that follow a compaction. */
export function contextCurveOf({ entries, turns }: TranscriptThread) {
  const measured = turns.filter(({ size }) => size > 0);
  return {
    sizes: measured.map(({ size }) => size),
    entries: measured.map(({ n }) => n),
    compactions: entries.filter(({ kind }) => kind === "compaction").map(({ n }) => firstAfter(measured, n)),
  };
}

/** A thread's largest measured context, and an estimate of what went into it. */
export function contextOf({ entries, turns }: Pick<TranscriptThread, "entries" | "turns">) {
  const sources = new Map<string, number>();
  const add = (name: string, tokens: number) => sources.set(name, (sources.get(name) ?? 0) + tokens);
  const measured = turns.filter(({ size }) => size > 0);
  for (let index = 0; index <= measured.length; index++) {
    const [before, after] = [measured[index - 1], measured[index]];
    const added = entries.slice(before?.n, after?.n);
    const parts = added.flatMap(({ kind, tokens, group = "", result }) => {
      if (kind === "compaction") return [];
      const name = kind === "tool" ? group.replace(/:.*/, "") : SOURCES[kind];
      return [{ name, tokens: tokens + (result?.tokens ?? 0) }];
    });
    const estimate = parts.reduce((total, { tokens }) => total + tokens, 0);
    const growth = after && parts.length === added.length ? after.size - (before?.size ?? 0) : 0;
    // The growth between two requests is measured; lengths only divide it among what was added.
    const scale = before && growth > 0 ? Math.min(growth / estimate, MOST_SCALE) : 1;
    for (const { name, tokens } of parts) add(name, tokens * scale);
    add(before ? "Not in the transcript" : "System prompt and tools", Math.max(0, growth - estimate * scale));
  }
  return {
    peak: turns.reduce((most, { size }) => Math.max(most, size), 0),
    compactions: entries
      .filter(({ kind }) => kind === "compaction")
      .map(({ n, at, tokens, label }) => ({ n, at, tokens, trigger: label ?? "" })),
    sources: [...sources]
      .map(([name, tokens]) => ({ name, tokens: Math.round(tokens) }))
      .filter(({ tokens }) => tokens > 0)
      .sort((a, b) => b.tokens - a.tokens),
  };
}

/** The index of the first turn that begins after entry `n`. */
export function firstAfter(turns: Turn[], n: number): number {
  return firstAbove(turns, n, (turn) => turn.n);
}
