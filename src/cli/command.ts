import { Command, InvalidArgumentError } from "commander";
import { onWarning } from "../platform/warn.js";
import type { Context, GlobalOptions } from "./context.js";

const SHARED_FLAGS = ["json", "non-interactive"];
/** Flags whose value is often several words, or a pattern that a shell turns into several. */
const WORDY_FLAGS = ["--check", "--allow-test-changes", "--idea"];

/** A command with the flags that all share, and help that leads with examples. */
export function command(name: string, description: string, examples: readonly string[]): CstCommand {
  return new CstCommand(name)
    .description(description)
    .addHelpText("before", `Examples:\n${examples.map((example) => `  ${example}`).join("\n")}\n`)
    .optionsGroup("Output:")
    .option("--json", "print one JSON value on stdout")
    .option("--non-interactive", "never ask; implied without a terminal")
    .helpOption("-h, --help", "show this help")
    .optionsGroup("Options:")
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
}

/** Gets the context, the command's arguments, then its options. */
type Handler = (context: Context, ...args: never[]) => void | Promise<void>;

export class CstCommand extends Command {
  subcommands(...children: Command[]): this {
    for (const child of children) this.addCommand(child);
    return this;
  }

  /** Adds flags that several commands share. */
  use(flags: (target: CstCommand) => unknown): this {
    flags(this);
    return this;
  }

  /** Names the function that does the work. Its module loads only when the command runs. */
  runs<Name extends string = "run">(load: () => Promise<NoInfer<Record<Name, Handler>>>, name?: Name): this {
    return this.action(async () => {
      refuseMisplacedFlags(this);
      refuseMissingQuotes(this, process.argv.slice(2));
      const [handlers, { createContext }] = await Promise.all([load(), import("./context.js")]);
      const options = this.optsWithGlobals<GlobalOptions>();
      const subcommands = this.commands.map((child) => child.name());
      const context = createContext(options, subcommands);
      onWarning(context.warn);
      await handlers[name ?? ("run" as Name)](context, ...([...this.processedArgs, options] as never[]));
    });
  }
}

/** In `cst compose --dry-run clean`, the flag is one of `compose`, and `clean` would go ahead without it. */
function refuseMisplacedFlags(running: Command): void {
  const { parent } = running;
  const misplaced = parent?.options.find(
    (option) =>
      !SHARED_FLAGS.includes(option.name()) && parent.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (misplaced) running.error(`error: ${misplaced.long} must come after "${running.name()}"`);
}

/** In `cst compose "Fix it" --check npm test`, the check would be `npm`, and the task "Fix it test". */
function refuseMissingQuotes(running: Command, argv: string[]): void {
  const position = running.registeredArguments.findIndex((argument) => argument.name() === "task");
  const words = position === -1 ? [] : running.args.slice(position);
  const [first = "", second] = words;
  if (words.length === 0) return;
  const typed = argv.filter((word) => word !== "--");
  const start = typed.findIndex((_, at) => words.every((word, index) => typed[at + index] === word));
  const [flag = "", value = ""] = typed.slice(Math.max(start - 2, 0), start);
  // One word, alone or before the quoted task, is the rest of the flag's value.
  const isLoose =
    /^[!-~]+$/.test(first) && (second === undefined || words.some((word) => word.includes(" ")));
  if (start === -1)
    running.error(
      "error: The task's words stand on both sides of a flag.\nPut the task in one pair of quotes, and a flag's value in another: --check \"npm test\"",
    );
  if (WORDY_FLAGS.includes(flag) && !value.includes(" ") && isLoose)
    running.error(
      `error: ${flag} would get only "${value}", and "${first}" would be part of the task.\nPut the flag's whole value in quotes.`,
    );
}

/** Refuses a flag such as --issue the second time, where commander would silently keep only the last. */
export function onlyOnce(value: string, earlier?: string): string {
  if (earlier === undefined) return value;
  throw new InvalidArgumentError("It can be given only once.");
}

/** Gathers a repeatable option. It starts again after its `--no-` form. */
export function collect(value: string, earlier?: string[] | false): string[] {
  return [...(earlier || []), value];
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a whole number above 0.");
}

export function dollars(text: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(text)?.[1];
  if (Number(amount) > 0) return Number(amount);
  throw new InvalidArgumentError("Expected US dollars above 0, such as 2.50.");
}
