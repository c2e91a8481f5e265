import { usageError } from "../../text/errors.js";
import type { Task } from "./tasks.js";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function parseShard(text = "1/1"): Shard {
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw usageError(`--shard cannot be "${text}".`, "Give I/N, with I from 1 to N, such as 2/4.");
}

/** One part of a batch, from the file alone. Tasks linked by `needs` stay together; the largest groups are dealt first. */
export function shardOf(tasks: Task[], { index, count }: Shard): Task[] {
  const groupOf = new Map(tasks.map((task) => [task, [task]]));
  for (const task of tasks) {
    for (const need of task.needs) {
      const [ours = [], theirs = []] = [groupOf.get(task), groupOf.get(need)];
      if (ours === theirs) continue;
      theirs.push(...ours);
      for (const member of ours) groupOf.set(member, theirs);
    }
  }
  const parts = Array.from({ length: count }, (): Task[] => []);
  for (const group of [...new Set(groupOf.values())].sort((a, b) => b.length - a.length))
    parts.reduce((least, part) => (part.length < least.length ? part : least)).push(...group);
  const chosen = new Set(parts[index - 1]);
  return tasks.filter((task) => chosen.has(task));
}
