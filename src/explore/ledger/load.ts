import { sep } from "node:path";
import type { PriceOverrides } from "../../claude/prices.js";
import { userPath } from "../../platform/paths.js";
import { messageOf } from "../../text/errors.js";
import { costsOf, dedupe } from "./dedupe.js";
import { identifyTranscript, transcriptRoots } from "./discover.js";
import type { History } from "./history.js";
import { historiesBeforeMoves } from "./history.js";
import type { Ledger, LedgerFile } from "./ledger.js";
import { problemsOf } from "./problems.js";
import { checkoutAround, findRepositories } from "./projects.js";
import { TranscriptFolder } from "./source.js";

/** The settings that accounting uses. */
export type Pricing = { prices?: PriceOverrides };

export interface LoadOptions {
  /** Claude Code's folders; `transcriptRoots()` when absent. */
  roots?: string[];
  /** The user's folder, whose repository may be the home of deleted worktrees. */
  cwd?: string;
  /** False leaves out what only the history has. */
  history?: boolean;
  /** For speed: only requests from this time on are sure to be there. */
  since?: number;
  /** How long to wait for another process that is saving, before going on without saving. */
  waitMs?: number;
}

/** Reads what is new in the transcripts, adds it to the history, and gives every request once, priced. */
export async function loadLedger(config: Pricing = {}, options: LoadOptions = {}): Promise<Ledger> {
  const { roots = transcriptRoots(), cwd = process.cwd() } = options;
  const { history = true, since = 0, waitMs = 30_000 } = options;
  const sources = roots.map((root) => new TranscriptFolder(root, since));
  const here = checkoutAround(cwd)?.repository;
  const isBehind = sources.some((source) => source.isBehind) || (await locate(sources, here));
  const unsaved = isBehind ? await update(sources, here, waitMs) : [];
  const moved = history && since === 0 ? historiesBeforeMoves(sources.map((source) => source.history)) : [];
  const files = [
    ...sources.flatMap(({ history, live }) => filesOf(history, live)),
    ...moved.flatMap((old) => filesOf(old)),
  ].filter(({ stats, entry }) => stats || (history && entry.rows.length > 0));
  const pooled = dedupe(files);
  return {
    roots,
    ...pooled,
    costs: costsOf(pooled, config.prices),
    repositories: knownRepositories(sources, here),
    problems: problemsOf(sources, [...moved.flatMap((old) => old.warnings()), ...unsaved]),
  };
}

/** Catches up and saves under the lock. Totals never depend on saving: a failure comes back as a sentence. */
async function update(sources: TranscriptFolder[], here: string | undefined, waitMs: number) {
  const failures: string[] = [];
  const fail = (error: unknown) => void failures.push(messageOf(error));
  const lock = await import("../../platform/lock.js")
    .then(({ acquireLock }) => acquireLock(userPath("history", "lock"), waitMs))
    .then((held) => held ?? fail("another cst process is saving it"), fail);
  try {
    for (const source of sources) {
      // Another process may have saved since the first look; writing over that would lose its entries.
      source.compare();
      await source.catchUp();
    }
    await locate(sources, here);
    if (lock) for (const source of sources) await source.save().catch(fail);
  } finally {
    lock?.release();
  }
  return failures
    .slice(0, 1)
    .map((reason) => `The history or its cache was not saved (${reason}). These totals are not affected.`);
}

/** Notes the repository of each entry that has none yet. True if any was found. */
async function locate(sources: TranscriptFolder[], here: string | undefined): Promise<boolean> {
  const open = sources.flatMap(({ history }) =>
    history.entries.flatMap((entry) =>
      entry.cwd && !entry.repository ? [{ history, entry, cwd: entry.cwd }] : [],
    ),
  );
  const found = await findRepositories(new Set(open.map(({ cwd }) => cwd)), knownRepositories(sources, here));
  for (const { history, entry, cwd } of open) {
    const repository = found.get(cwd);
    if (repository) history.noteRepository(entry, repository);
  }
  return found.size > 0;
}

function knownRepositories(sources: TranscriptFolder[], here: string | undefined): string[] {
  const noted = sources.flatMap(({ history }) => history.entries.map(({ repository }) => repository));
  return [...new Set([here, ...noted])].filter((repository) => repository !== undefined);
}

function filesOf({ root, entries }: History, live?: TranscriptFolder["live"]): LedgerFile[] {
  return entries.map((entry) => {
    const { kind, session } = identifyTranscript(entry.name, entry.sessionId);
    const path = `${root}${sep}projects${sep}${entry.name}`;
    return { path, kind, session, stats: live?.get(entry)?.stats, entry };
  });
}
