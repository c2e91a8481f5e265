import { structuredPatch } from "diff";
import { AGENT_TOOLS, EDITING_TOOLS } from "../../claude/tool-names.js";
import { asText, count, type Fields, fields, list } from "../fields.js";
import activities from "./activities.generated.json" with { type: "json" };
import type { Part } from "./parts.js";

/** The fields of a call's input that say what it is about, the most telling first. */
const SUBJECTS = "command file_path notebook_path pattern url query description subject skill path".split(
  " ",
);
/** Past this, finding the shortest diff would hold up the page. */
const MOST_EDITS = 1000;

// The ecosystems' own patterns are generated into a file, as their registry would double a command's start-up.
const SHELL_KINDS = Object.entries({
  test: anyOf(activities.test, /\b(rspec|phpunit|(mix|just)( run)? test)\b/.source),
  build: anyOf(activities.build, /\b(docker build|mix compile)\b/.source),
  git: /(^|&& |; )(git|gh) /,
});

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"));
}

/** What a call is about: its command, file or pattern. */
export function subjectOf(input: Fields): string {
  return SUBJECTS.map((key) => asText(input[key])).find(Boolean) ?? "";
}

export function fileOf(input: Fields): string {
  return asText(input.file_path) || asText(input.notebook_path);
}

/** The tool's name, with Bash split by what the command does. */
export function groupOf(name: string, input: Fields): string {
  if (name !== "Bash") return name || "unknown";
  return `Bash: ${SHELL_KINDS.find(([, pattern]) => pattern.test(asText(input.command)))?.[0] ?? "shell"}`;
}

/** A call's input as `name: value` lines, with text as it was written and not as JSON. */
function inputText(input: Fields): string {
  return Object.entries(input)
    .map(([key, value]) => {
      const shown = typeof value === "string" ? value : JSON.stringify(value, null, 2);
      return `${key}:${shown.includes("\n") ? "\n" : " "}${shown}`;
    })
    .join("\n");
}

/** The input as a reader wants it: a command or a subagent's prompt alone, a to-do list as a list. */
export function callText({ name = "", input = {} }: Part): string {
  if (name === "Bash") return asText(input.command);
  if (AGENT_TOOLS.includes(name)) return asText(input.prompt);
  if (name !== "TodoWrite") return inputText(input);
  const marks: Fields = { completed: "✓", in_progress: "▸" };
  return list(input.todos)
    .map(fields)
    .map((todo) => `${asText(marks[asText(todo.status)]) || "○"} ${asText(todo.content)}`)
    .join("\n");
}

/** The unified diff of an edit: as Claude Code applied it, else as it was asked for. */
export function diffOf({ name = "", input = {} }: Part, outcome: Fields = {}): string[] {
  if (!EDITING_TOOLS.includes(name)) return [];
  const applied = appliedDiff(outcome);
  if (applied.length > 0) return applied;
  const edits = name === "MultiEdit" ? list(input.edits).map(fields) : [input];
  return edits.flatMap((edit) =>
    compare(asText(edit.old_string), asText(edit.new_string ?? edit.content ?? edit.new_source)),
  );
}

export function appliedDiff(outcome: Fields): string[] {
  return list(outcome.structuredPatch)
    .map(fields)
    .flatMap((hunk) => [
      `@@ -${count(hunk.oldStart)},${count(hunk.oldLines)} +${count(hunk.newStart)},${count(hunk.newLines)} @@`,
      ...list(hunk.lines).map(asText),
    ]);
}

export function diffSize(lines: string[]): { added: number; removed: number } {
  const starting = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
  return { added: starting("+"), removed: starting("-") };
}

function compare(before: string, after: string): string[] {
  const ended = (side: string) => (side === "" || side.endsWith("\n") ? side : `${side}\n`);
  const marked = (mark: string, side: string) =>
    ended(side)
      .split("\n")
      .slice(0, -1)
      .map((line) => mark + line);
  const patch =
    before && structuredPatch("", "", ended(before), ended(after), "", "", { maxEditLength: MOST_EDITS });
  if (!patch) return ["@@", ...marked("-", before), ...marked("+", after)];
  // The line numbers are those of the snippet, not of the file.
  return patch.hunks.flatMap((hunk) => ["@@", ...hunk.lines]);
}
