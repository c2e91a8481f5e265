import { quote } from "shlex";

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
  const script = fill(template, (name, before) => {
    const variable = `\${cst_${name}}`;
    return { "'": `'"${variable}"'`, '"': variable, none: `"${variable}"` }[openQuote(before)];
  });
  return assignments.join("") + script;
}

function fill(template: string, replace: (name: string, before: string) => string): string {
  return template.replace(PLACEHOLDER, (_, literal: string | undefined, name: string, offset: number) =>
    literal === undefined ? replace(name, template.slice(0, offset)) : `{${literal}}`,
  );
}

/** The quote that is open at the end of a piece of shell script. */
function openQuote(script: string): "'" | '"' | "none" {
  const open: string[] = [];
  for (let at = 0; at < script.length; at++) {
    const character = script.charAt(at);
    const inside = open.at(-1);
    if (character === inside) open.pop();
    else if (inside === "'") continue;
    else if (character === "\\") at++;
    else if (character === "(" && (inside !== '"' || script[at - 1] === "$")) open.push(")");
    else if (inside === '"') continue;
    else if (character === "'" || character === '"') open.push(character);
    else if (character === "#" && /^\s?$/.test(script.charAt(at - 1))) at = `${script}\n`.indexOf("\n", at);
  }
  const inside = open.at(-1);
  return inside === "'" || inside === '"' ? inside : "none";
}
