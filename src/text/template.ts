import { quote } from "shlex";
import { quotingAt } from "./shell.js";

/** `{name}` is a placeholder, `{{name}}` the same text taken literally. `${name}` belongs to the shell. */
const PLACEHOLDER = /\{\{([a-z_]+)\}\}|(?<!\$)\{([a-z_]+)\}/g;

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
}

/** Fills a template in one pass, so that braces in a value stay as they are. */
export function fillText(template: string, values: Record<string, string>): string {
  return fill(template, (name) => values[name] ?? "");
}

/**
 * A shell script in which each placeholder is a variable. The shell never parses a variable's value, so
 * no value can become syntax, whatever quotes stand around it. A `file` value is too long for a command line.
 */
export function fillCommand(template: string, values: Record<string, string | { file: string }>): string {
  const assignments = [...new Set(placeholdersIn(template))].map((name) => {
    const value = values[name] ?? "";
    return `cst_${name}=${typeof value === "string" ? quote(value) : `$(cat ${quote(value.file)})`}; `;
  });
  const script = fill(template, (name, offset) => {
    const variable = `\${cst_${name}}`;
    return { single: `'"${variable}"'`, double: variable, none: `"${variable}"` }[
      quotingAt(template, offset)
    ];
  });
  return assignments.join("") + script;
}

function fill(template: string, replace: (name: string, offset: number) => string): string {
  return template.replace(PLACEHOLDER, (_, literal: string | undefined, name: string, offset: number) =>
    literal === undefined ? replace(name, offset) : `{${literal}}`,
  );
}
