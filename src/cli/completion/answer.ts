import type { Command } from "commander";
import { bashRequest } from "./bash.js";
import { type Candidate, complete } from "./complete.js";

/**
 * Answers the scripts in `shell/`, which call `cst __complete SHELL WORD…` with the line up to the cursor.
 * The first line is `files`, which leaves the word to the shell, or `values`, and then each line is a value.
 */
export async function completionAnswer(
  buildProgram: (firstWord?: string) => Command,
  [shell, ...args]: string[],
): Promise<string> {
  const bash = shell === "bash" ? bashRequest(args[0] ?? "", args[1] ?? "") : undefined;
  const [name = "", ...rest]: string[] =
    bash?.words ?? (shell === "powershell" ? JSON.parse(process.env.CST_COMPLETE ?? "[]") : args);
  const words = name === "cstcd" ? ["sandbox", "path", ...rest] : rest;
  const program = buildProgram(words.length > 1 ? words[0] : undefined);
  const found = bash?.redirected ? "files" : await complete(program, words);
  if (found === "files") return "files\n";
  const lines = found
    // A name with a newline or an escape code would break the answer's lines, or drive the terminal.
    .filter(({ value }) => !/\p{Cc}/u.test(value))
    .map((candidate) => (bash ? bash.insertion(candidate.value) : described(candidate)));
  return `${["values", ...lines].join("\n")}\n`;
}

function described({ value, description = "" }: Candidate): string {
  return `${value}\t${description.slice(0, 100).replace(/\p{Cc}+/gu, " ")}`;
}
