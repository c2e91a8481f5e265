import { stripVTControlCharacters } from "node:util";
import { Chalk } from "chalk";
import type { MaybeText } from "../text/text.js";

function styleFor(stream: NodeJS.WriteStream) {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : !NO_COLOR && stream.isTTY && TERM !== "dumb";
  return new Chalk({ level: wanted ? 1 : 0 });
}

/** Colours for standard output. */
export const style = styleFor(process.stdout);
/** Colours for standard error. */
export const errorStyle = styleFor(process.stderr);

/** Text from a model, a check or a file, with nothing left in it that could drive the terminal or reorder a line. */
export function printable(text: string): string {
  const plain = stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
  // These two CI runners obey such a command anywhere in a line of the log.
  return process.env.GITHUB_ACTIONS || process.env.TF_BUILD
    ? plain.replace(/##(?=(vso)?\[)/gi, "## ")
    : plain;
}

/** A setting's value: text as it is, anything else as JSON. */
export function valueText(value: unknown): string {
  return value === null ? "" : printable(typeof value === "string" ? value : JSON.stringify(value));
}

/** JSON for standard output. `JSON.stringify` leaves the 8-bit controls raw, and a terminal may obey them. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value, null, 2)?.replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

/** Whether standard error is a terminal that a person watches, and on which lines can be drawn again. */
export function canRedraw(): boolean {
  return process.stderr.isTTY && !process.env.CI && process.env.TERM !== "dumb";
}

/** Indented lines of a label and its value, for the rows that have one. `clean` makes a value printable. */
export function labelled(rows: Record<string, MaybeText>, { width = 10, clean = printable } = {}): string[] {
  const margin = `\n  ${" ".repeat(width)}`;
  return Object.entries(rows).flatMap(([label, value]) =>
    value ? `  ${style.dim(label.padEnd(width))}${clean(value).replaceAll("\n", margin)}` : [],
  );
}
