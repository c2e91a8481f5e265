import { errorStyle, jsonText, printable } from "./style.js";

export interface GlobalOptions {
  json?: boolean;
  nonInteractive?: boolean;
}

/** What every command is handed. Results go to stdout, everything else to stderr. */
export interface Context {
  cwd: string;
  json: boolean;
  /** The names of the subcommands of the command that is running. */
  subcommands: string[];
  /** Whether a person is there to answer questions. */
  interactive: boolean;
  /** Prints the command's one result: the value with `--json`, else its rendering. */
  result<T>(value: T, render: (value: T) => string): void;
  note(message: string): void;
  warn(message: string): void;
}

/** Set while cst blanks private names in its output: a child such as `git diff` must then print through cst. */
export const output = { isBlanked: false };

export function createContext(options: GlobalOptions, subcommands: string[]): Context {
  const { json = false, nonInteractive = false } = options;
  return {
    cwd: process.cwd(),
    json,
    subcommands,
    interactive:
      !nonInteractive && !json && !process.env.CI && Boolean(process.stdin.isTTY && process.stderr.isTTY),
    result(value, render) {
      const text = json ? jsonText(value) : render(value);
      if (text) process.stdout.write(`${text}\n`);
    },
    note: (message) => process.stderr.write(`${printable(message)}\n`),
    warn: (message) => process.stderr.write(`${errorStyle.yellow("warning:")} ${printable(message)}\n`),
  };
}
