import { appendFileSync, createReadStream, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { LineSplitter } from "../platform/lines.js";
import type { Repository } from "../platform/repository.js";
import { parseJson } from "../text/json.js";
import { isLive } from "./liveness.js";
import { runPath } from "./paths.js";

const eventSchema = z.object({
  at: z.string(),
  /**
   * `step` begins a piece of work, and `pass` or `fail` reports on it. `tool` and `say` are what an agent
   * did and wrote.
   */
  type: z.enum(["step", "pass", "fail", "info", "warn", "tool", "say"]),
  text: z.string(),
  round: z.number().optional(),
});
export type RunEvent = z.infer<typeof eventSchema>;

const FOLLOW_MS = 150;

export function appendEvent(repository: Repository, id: string, event: RunEvent): void {
  appendFileSync(runPath(repository, id, "events.jsonl"), `${JSON.stringify(event)}\n`);
}

/** A run's events in order; with `follow`, until the run ends. A line that a crash cut off is skipped. */
export async function* readEvents(
  repository: Repository,
  id: string,
  follow: boolean,
): AsyncGenerator<RunEvent> {
  const path = runPath(repository, id, "events.jsonl");
  const ready: RunEvent[] = [];
  const lines = new LineSplitter((line) => {
    const event = eventSchema.safeParse(parseJson(line)).data;
    if (event) ready.push(event);
  });
  for (let start = 0; ; await sleep(FOLLOW_MS)) {
    // Asked before reading, so that the last events are never missed.
    const more = follow && isLive(repository, id);
    for await (const chunk of existsSync(path) ? createReadStream(path, { start }) : []) {
      start += chunk.length;
      lines.push(chunk);
      yield* ready.splice(0);
    }
    if (!more) return;
  }
}
