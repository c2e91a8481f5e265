import { statSync } from "node:fs";
import { asText, label } from "../fields.js";
import { partsOf, promptLabel } from "./parts.js";
import { readBlocks, readLinesAt, recordOf } from "./read-lines.js";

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
