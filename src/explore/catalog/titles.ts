import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { peekFolder } from "../../platform/folders.js";
import { orNothing } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import { asText, count, type Fields, fields, label, list } from "../fields.js";
import { partsOf, promptLabel } from "../session/parts.js";
import { readBlocks, readLinesAt, recordOf } from "../session/read-lines.js";
import type { SessionSummary } from "../usage/sessions.js";

/** A run.json that was last written this long before a session began cannot name that session. */
const LEAD_MS = 3_600_000;

/**
 * Names the sessions of cst's runs by role, round and task. Records are read newest first, no further back
 * than the session asked about, and without their schema, whose loading would slow every list.
 */
export class RunTitles {
  readonly #titles = new Map<string, string>();
  /** By repository, oldest first. */
  readonly #unread = new Map<string, { path: string; written: number }[]>();

  of({ id, repository, first }: SessionSummary): string | undefined {
    if (!repository) return undefined;
    const unread = this.#unread.get(repository) ?? recordsIn(repository);
    this.#unread.set(repository, unread);
    const earliest = Date.parse(first) - LEAD_MS;
    for (let next = unread.at(-1); next && next.written >= earliest; next = unread.at(-1)) {
      if (this.#titles.has(id)) break;
      const { path } = next;
      unread.pop();
      this.#note(fields(orNothing(() => parseJson(readFileSync(path, "utf8")))));
    }
    return this.#titles.get(id);
  }

  #note(run: Fields): void {
    const firstRounds = new Map<string, number>();
    for (const call of list(run.calls).map(fields)) {
      const [session, round] = [asText(call.session), count(call.round)];
      const from = firstRounds.get(session) || round;
      firstRounds.set(session, from);
      const rounds = round > from ? `, rounds ${from}-${round}` : from ? `, round ${from}` : "";
      this.#titles.set(session, label(`${asText(call.role)}${rounds}: ${asText(run.title)}`));
    }
  }
}

function recordsIn(repository: string) {
  return ["archive/runs", "runs"]
    .map((folder) => join(repository, "cst", folder))
    .flatMap((folder) => peekFolder(folder).map((id) => join(folder, id, "run.json")))
    .map((path) => ({ path, written: orNothing(() => statSync(path).mtimeMs) ?? 0 }))
    .sort((a, b) => a.written - b.written);
}

/** Claude Code keeps a session's title within this distance of the file's end. */
const TAIL_BYTES = 64 * 1024;
const HEAD_BYTES = 4 * 1024 * 1024;

/** The first there is of: the user's name for a session, `given`, Claude Code's name, the first prompt. Reads only the file's ends. */
export function readTitle(path: string, given?: string): string {
  const found = { custom: "", ai: "", prompt: "", command: "", summary: "" };
  const note = (line: Buffer) => {
    const record = recordOf(line) ?? {};
    found.custom = label(asText(record.customTitle)) || found.custom;
    found.ai = label(asText(record.aiTitle)) || found.ai;
    if (record.type === "summary") found.summary ||= label(asText(record.summary));
    const prompt = promptLabel(partsOf(record)?.find(({ kind }) => kind === "prompt")?.text ?? "");
    // `/clear` and `/model` open many sessions and say nothing about them.
    found[/^\/(\S+|model .*)$/.test(prompt) ? "command" : "prompt"] ||= prompt;
  };
  try {
    head: for (const { bytes, offset } of readBlocks(path)) {
      for (const { line } of readLinesAt(bytes)) {
        note(line);
        if (found.prompt || offset > HEAD_BYTES) break head;
      }
    }
    for (const { bytes } of readBlocks(path, Math.max(0, statSync(path).size - TAIL_BYTES))) {
      if (!bytes.includes('-title"')) continue;
      for (const { line } of readLinesAt(bytes)) if (line.includes('-title"')) note(line);
    }
  } catch {
    // The ledger names the files that cannot be read.
  }
  return found.custom || given || found.ai || found.prompt || found.summary || found.command;
}
