import { Command, InvalidArgumentError } from "commander";
import { onWarning } from "../platform/warn.js";
import type { Context, GlobalOptions } from "./context.js";

const SHARED_FLAGS = ["json", "non-interactive"];

/** A command with the flags that all share, and help that leads with examples. */
export function command(name: string, description: string, examples: readonly string[]): Command {
  return new Command(name)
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

type Handler<Arguments extends unknown[]> = (context: Context, ...args: Arguments) => void | Promise<void>;

/** An action whose code loads only when it runs. `run` gets the context, the arguments, then the options. */
export function lazy<Arguments extends unknown[]>(load: () => Promise<{ run: Handler<Arguments> }>) {
  return async function (this: Command): Promise<void> {
    refuseMisplacedFlags(this);
    const [{ run }, { createContext }] = await Promise.all([load(), import("./context.js")]);
    const options = this.optsWithGlobals<GlobalOptions>();
    const context = createContext(
      options,
      this.commands.map((child) => child.name()),
    );
    onWarning(context.warn);
    await run(context, ...([...this.processedArgs, options] as Arguments));
  };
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

/** For a flag that names the work: a second one would replace the first without a word. */
export function single(value: string, earlier?: string): string {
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
