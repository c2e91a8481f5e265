import { redactStrings } from "../../privacy/secrets/redact.js";
import type { Item } from "../api/timeline.js";
import { contextCurveOf } from "../session/context.js";
import { type Detail, readItem } from "../session/items.js";
import type { OpenSession } from "../session/overview.js";
import type { ThreadEntry } from "../session/thread.js";
import { pageHtml } from "./page.js";
import { reportRedactor } from "./redactor.js";

/** The most text that a report holds. Above it, the longest entries are cut first. */
const TEXT_BUDGET = 24_000_000;
const PROSE_FACTOR = 5;
const OUTPUT_LIMITS = [20_000, 8000, 2400, 800, 240];
const SHORTEST_OUTPUT = 80;

export function sessionHtml({ index, overview }: OpenSession, redact: boolean): string {
  const touched = overview.files.map(({ path }) => path);
  const clean = redact ? reportRedactor([overview.cwd, overview.project], touched) : undefined;
  const all = [...index.threads.values()];
  const entries = all.flatMap((thread) => thread.entries);
  const output = OUTPUT_LIMITS.find((limit) => sizeAt(limit, entries) <= TEXT_BUDGET) ?? SHORTEST_OUTPUT;
  const detail: Detail = { output, prose: output * PROSE_FACTOR, clean };
  const labelled = (item: Item) =>
    clean ? { ...item, name: clean(item.name), subject: clean(item.subject) } : item;
  const threads = all.map((thread) => ({
    id: thread.id,
    curve: contextCurveOf(thread),
    items: thread.entries.map((entry) => labelled(readItem(thread, entry, detail))),
  }));
  const session = clean ? redactStrings(overview, clean) : overview;
  return pageHtml(session.title, { redacted: redact, session, threads });
}

function sizeAt(limit: number, entries: readonly ThreadEntry[]): number {
  const cut = (tokens: number, most: number) => Math.min(tokens * 4, most);
  return entries.reduce(
    (total, { kind, tokens, result }) =>
      total +
      cut(tokens, kind === "tool" || kind === "context" ? limit : limit * PROSE_FACTOR) +
      cut(result?.tokens ?? 0, limit),
    0,
  );
}
