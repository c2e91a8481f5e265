import { within } from "../../explore/api/format.js";
import type { Item } from "../../explore/api/timeline.js";
import { Calendar } from "../../explore/usage/calendar.js";
import { clip, firstLine } from "../../text/text.js";
import { printable, style } from "../style.js";

/** Prompts and replies in full, and a line for each tool call. */
export function renderConversation(items: readonly Item[], cwd: string): string {
  const calendar = new Calendar();
  const lines = items.flatMap(({ kind, at, body, name, subject, failed, change, result }) => {
    const said = printable(body.text).trim() + (body.length > body.text.length ? "…" : "");
    switch (kind) {
      case "prompt":
        return ["", style.dim(calendar.clockOf(at)), style.bold.cyan(said.replace(/^/gm, "> "))];
      case "reply":
        return ["", said];
      case "tool": {
        const size = change && !failed ? style.dim(` +${change.added} −${change.removed}`) : "";
        const error = failed ? style.red(`  ${printable(clip(firstLine(result?.text ?? ""), 100))}`) : "";
        return [
          `  ${failed ? style.red("✗") : style.dim("·")} ${printable(name)} ${style.dim(printable(within(cwd, subject)))}${size}${error}`,
        ];
      }
      case "compaction":
      case "notice":
        return [style.yellow(`  ${firstLine(said)}`)];
      default:
        return [];
    }
  });
  return lines.join("\n").replace(/^\n/, "");
}
