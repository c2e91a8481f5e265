import type { Argument, Command, Option } from "commander";
import { bashRequest } from "./bash.js";
import { valueKindOf } from "./kinds.js";
import { namesOf } from "./names.js";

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

export interface Candidate {
  value: string;
  description?: string;
}

type Completion = Candidate[] | "files";

/** Where the cursor stands in the program. */
interface Position {
  command: Command;
  /** The arguments that the command already has. */
  operands: string[];
  /** The option whose value comes next. */
  option?: Option;
  optionsEnded: boolean;
}

/** What can stand for the last of `words`, which are the line after `cst`, up to the cursor. */
async function complete(program: Command, words: readonly string[]): Promise<Completion> {
  const word = words.at(-1) ?? "";
  const position = locate(program, words.slice(0, -1));
  const { command, operands, option, optionsEnded } = position;
  const isFlag = !optionsEnded && word.startsWith("-");
  if (option && !(isFlag && takesNoMore(option, words.at(-2)))) return valuesOf(option, position, word);
  if (isFlag) return word.includes("=") ? attachedValues(position, word) : flagsOf(command, word);

  const children = operands.length === 0 && !optionsEnded ? subcommandsOf(command, word) : [];
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  if (!argument) return children.length > 0 || word || optionsEnded ? children : flagsOf(command, word);
  const values = await valuesOf(argument, position, word);
  if (values === "files") return children.length > 0 ? children : values;
  return [...children, ...values.filter(({ value }) => !(argument.variadic && operands.includes(value)))];
}

function locate(program: Command, words: readonly string[]): Position {
  const position: Position = { command: program, operands: [], optionsEnded: false };
  for (const [index, word] of words.entries()) {
    const { command, operands, option, optionsEnded } = position;
    const isFlag = !optionsEnded && /^-./.test(word);
    if (option && !(isFlag && takesNoMore(option, words[index - 1]))) {
      if (!option.variadic) position.option = undefined;
    } else if (isFlag) {
      const named = findOption(command, word);
      position.option = named?.required || named?.optional ? named : undefined;
      position.optionsEnded = word === "--";
    } else {
      const first = operands.length === 0 && !optionsEnded;
      const child = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
      if (first && child) position.command = child;
      else if (!(first && word === "help" && command.commands.length > 0)) operands.push(word);
    }
  }
  return position;
}

/** Whether a next word with a dash is a new flag: it is, unless the option still needs its first value. */
function takesNoMore(option: Option, previous: string | undefined): boolean {
  return option.optional || (previous !== option.long && previous !== option.short);
}

function findOption(command: Command, flag: string): Option | undefined {
  return command.options.find(({ long, short }) => flag === long || flag === short);
}

function subcommandsOf(command: Command, word: string): Candidate[] {
  return command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.name().startsWith(word))
    .map((child) => ({ value: child.name(), description: child.summary() || child.description() }));
}

function flagsOf(command: Command, word: string): Candidate[] {
  return command
    .createHelp()
    .visibleOptions(command)
    .flatMap(({ long, description }) => (long?.startsWith(word) ? { value: long, description } : []));
}

/** For `--flag=value`. */
async function attachedValues(position: Position, word: string): Promise<Completion> {
  const flag = word.slice(0, word.indexOf("="));
  const option = findOption(position.command, flag);
  const values = option ? await valuesOf(option, position, word.slice(flag.length + 1)) : [];
  return values === "files" ? values : values.map((each) => ({ ...each, value: `${flag}=${each.value}` }));
}

async function valuesOf(slot: Argument | Option, position: Position, word: string): Promise<Completion> {
  const { command, operands, optionsEnded } = position;
  if (slot.argChoices)
    return slot.argChoices.filter((value) => value.startsWith(word)).map((value) => ({ value }));
  const kind = valueKindOf(slot, command, operands.length > 0 || optionsEnded);
  if (kind === "file") return "files";
  // A role or a composition can also be given as a file.
  if ((kind === "role" || kind === "composition") && /^[.~]|\//.test(word)) return "files";
  return kind ? namesOf(kind, word, operands) : [];
}
