import type { Request } from "../usage/requests.js";
import type { ThreadEntry } from "./thread.js";

/** A longer silence is a pause. */
const IDLE_MS = 5 * 60_000;
/** A task is of the last of these that it did. */
const KINDS = ["talk", "research", "run", "edit"];

/** The times at which something was said or a result came, in order. */
export function eventTimesOf(entries: readonly ThreadEntry[]): Float64Array {
  const times = entries.flatMap(({ at, result }) => (result ? [at, result.at] : [at]));
  return Float64Array.from(times.filter(Boolean)).sort();
}

/** For each event, the time since the one before it; 0 if that was a pause. */
export function activeGapsOf(eventTimes: Float64Array): Float64Array {
  return eventTimes.map((at, index) => {
    const gap = at - (eventTimes[index - 1] ?? at);
    return gap > IDLE_MS ? 0 : gap;
  });
}

/** One task for each of a person's prompts. Calls and requests, of subagents too, go to the latest prompt before them. */
export function tasksOf(
  prompts: readonly ThreadEntry[],
  calls: readonly ThreadEntry[],
  requests: readonly Request[],
  eventTimes: Float64Array,
) {
  const nothing = { kind: "talk", activeMs: 0, toolCalls: 0, toolErrors: 0, costUsd: 0, unpricedRequests: 0 };
  const tasks = prompts.map(({ n, at, label = "" }) => ({ n, at, prompt: label, ...nothing }));
  const byTime = tasks.toSorted((a, b) => a.at - b.at);
  const taskAt = (time: number) => byTime[Math.max(0, firstAbove(byTime, time, ({ at }) => at) - 1)];
  for (const { time, costUsd } of requests) {
    const task = taskAt(time);
    if (!task) break;
    if (costUsd === undefined) task.unpricedRequests++;
    else task.costUsd += costUsd;
  }
  for (const { at, failed, change, group } of calls) {
    const task = taskAt(at);
    if (!task) break;
    task.toolCalls++;
    if (failed) task.toolErrors++;
    const kind = change && !failed ? "edit" : group?.startsWith("Bash") ? "run" : "research";
    if (KINDS.indexOf(kind) > KINDS.indexOf(task.kind)) task.kind = kind;
  }
  activeGapsOf(eventTimes).forEach((gap, index) => {
    const at = eventTimes[index] ?? 0;
    const task = taskAt(at);
    // The time that it took to write a prompt is not part of its task.
    if (task && at > task.at) task.activeMs += gap;
  });
  return tasks;
}

/** Calls by tool. `tokens` is an estimate of the size of its results. */
export function toolsOf(calls: readonly ThreadEntry[]) {
  const tools = new Map<string, { name: string; calls: number; errors: number; tokens: number }>();
  for (const { group: name = "", failed, result } of calls) {
    const tool = tools.get(name) ?? { name, calls: 0, errors: 0, tokens: 0 };
    tools.set(name, tool);
    tool.calls++;
    if (failed) tool.errors++;
    tool.tokens += result?.tokens ?? 0;
  }
  return [...tools.values()].sort((a, b) => b.calls - a.calls);
}

/** The files that a tool read or changed, the most edited first. A failed call touched nothing. */
export function filesTouched(calls: readonly ThreadEntry[]) {
  const files = new Map<
    string,
    { path: string; reads: number; edits: number; added: number; removed: number }
  >();
  for (const { file: path, failed, change } of calls) {
    if (!path || failed) continue;
    const file = files.get(path) ?? { path, reads: 0, edits: 0, added: 0, removed: 0 };
    files.set(path, file);
    file[change ? "edits" : "reads"]++;
    file.added += change?.added ?? 0;
    file.removed += change?.removed ?? 0;
  }
  return [...files.values()].sort((a, b) => b.edits - a.edits || b.reads - a.reads);
}

/** The index of the first of some sorted items whose key is above `value`. */
export function firstAbove<T>(items: readonly T[], value: number, keyOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle] as T) > value) high = middle;
    else low = middle + 1;
  }
  return low;
}
