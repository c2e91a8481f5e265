import { readFileSync } from "node:fs";
import { orNothing } from "../../text/errors.js";
import { MAIN } from "../api/timeline.js";
import { asText, type Fields, label } from "../fields.js";
import { threadIdOf } from "./parts.js";
import { recordOf } from "./read-lines.js";
import type { Delegation, TranscriptThread } from "./thread.js";

export interface Agent {
  id: string;
  parent: string;
  /** 0 when the main thread started it. */
  depth: number;
  type: string;
  description: string;
  requests: number;
  toolCalls: number;
  costUsd: number;
  unpricedRequests: number;
}

type Call = Delegation & { parent: string };

/** The subagents, depth first. Each call that started one is linked to it on the way. */
export function agentsOf(
  threads: readonly TranscriptThread[],
  costs: ReadonlyMap<number, number | undefined>,
) {
  const calls = threads.flatMap(({ id, delegations }) =>
    delegations.map((call): Call => ({ ...call, parent: id })),
  );
  const known = new Set(threads.map(({ id }) => id));
  const byAgent = new Map(calls.map((call) => [call.entry.agent, call]));
  const byId = new Map(calls.map((call) => [call.callId, call]));
  const children = new Map<string, Omit<Agent, "depth">[]>();
  const started = threads.filter(({ id }) => id !== MAIN).sort((a, b) => startOf(a) - startOf(b));
  for (const thread of started) {
    const { id, entries, turns } = thread;
    const meta = metaOf(thread);
    const prompt = entries.find(({ kind }) => kind === "prompt")?.label;
    // In older transcripts, and while a subagent is still working, no id links it to its call: they are matched by
    // the prompt.
    const call =
      byAgent.get(id) ??
      byId.get(asText(meta.toolUseId)) ??
      calls.find(
        (call) => call.prompt === prompt && call.parent !== id && !known.has(call.entry.agent ?? ""),
      );
    if (call) call.entry.agent = id;
    const parent = call?.parent ?? MAIN;
    const own = turns.filter(({ key }) => costs.has(key));
    children.set(parent, children.get(parent) ?? []);
    children.get(parent)?.push({
      id,
      parent,
      type: label(asText(meta.agentType)) || call?.type || "subagent",
      description: call?.entry.label || label(asText(meta.description)) || prompt || "",
      requests: own.length,
      toolCalls: entries.filter(({ kind }) => kind === "tool").length,
      costUsd: own.reduce((total, { key }) => total + (costs.get(key) ?? 0), 0),
      unpricedRequests: own.filter(({ key }) => costs.get(key) === undefined).length,
    });
  }
  const below = (parent: string, depth: number): Agent[] => {
    const agents = children.get(parent) ?? [];
    children.delete(parent);
    return agents.flatMap((agent) => [{ ...agent, depth }, ...below(agent.id, depth + 1)]);
  };
  // Subagents that name each other as parent are not below the main thread, so every parent is tried as a root.
  return [MAIN, ...children.keys()].flatMap((parent) => below(parent, 0));
}

function startOf({ entries }: TranscriptThread): number {
  return entries[0]?.at ?? 0;
}

function metaOf({ path }: TranscriptThread): Fields {
  if (threadIdOf(path) === MAIN) return {};
  // Only recent versions of Claude Code write this file.
  return orNothing(() => recordOf(readFileSync(path.replace(/\.jsonl$/, ".meta.json")))) ?? {};
}
