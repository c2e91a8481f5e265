import { posix } from "node:path";
import { fromAll } from "../../../ecosystems/registry.js";
import { commandsIn } from "../../../text/shell.js";

/** What the checks run, found by following commands through package scripts, Makefiles and shell scripts. */
export interface RunByChecks {
  /** Scripts and configuration that a command executes or loads. */
  files: Set<string>;
  /** The product's own files that a command executes. */
  started: Set<string>;
  /** The first word of each command. */
  programs: Set<string>;
  /** Whether a script may hold a runner's output back, and show it only on failure. */
  quiet: boolean;
}

type Read = (path: string) => Promise<string | undefined>;

const INTERPRETERS = [
  /^((ba|da|z|k)?sh|source|\.|ruby|perl|php|lua|pwsh|Rscript|\$.*)$/,
  ...fromAll(({ commands }) => commands.interpreters),
];
/** Every operand of these is a test. */
const TEST_PROGRAMS = ["bats", ...fromAll(({ commands }) => commands.testPrograms)];
const SHELL_WRAPPER = /^(\w+=.*|env|exec|time|command|timeout|\d+|-.*)$/;
const WRAPPERS = fromAll(({ commands }) => commands.wrappers);
const SCRIPT_FINDERS = fromAll(({ commands }) => commands.scriptsRunBy);
const LOADS = /^(-r|-c|-f|--(require|import|loader|config|env-file|test-reporter|settings|rcfile|project))$/;
const HOLDS_OUTPUT = /(?<![2=-])>\s*[^&\s]|=["']?\$\(|\|\s*(tail|grep|head)\b|\b(docker|podman|chronic)\s/;
/** A check may run the product itself, as in `node src/cli.js --version`; fixing that is no test change. */
const PRODUCT = /(^|\/)(src|lib|app|cmd)\/(?!.*(test|check|verify|spec))/i;

/** `folders` are those whose package scripts may run: the root, and any workspace that the work touches. */
export async function findRunByChecks(
  checks: readonly string[],
  folders: string[],
  read: Read,
): Promise<RunByChecks> {
  const named: RunByChecks = { files: new Set(), started: new Set(), programs: new Set(), quiet: false };
  const seen = new Set<string>();

  async function follow(script: string, start: string): Promise<void> {
    if (seen.has(`${start}\0${script}`)) return;
    seen.add(`${start}\0${script}`);
    named.quiet ||= HOLDS_OUTPUT.test(script);
    for (const command of commandsIn(script, start)) {
      const folder = posix.join(command.folder, ".");
      const [first, ...args] = unwrapped(command.words);
      if (first === undefined) continue;
      const program = posix.basename(first);
      named.programs.add(program);
      if (/sh$/.test(program) && args[0] === "-c") await follow(args[1] ?? "", folder);
      for (const scriptsRunBy of SCRIPT_FINDERS) {
        const { scripts, files = [] } = await scriptsRunBy({ program, args, folder, touched: folders, read });
        for (const file of files) named.files.add(file);
        for (const each of scripts) await follow(each.text, each.folder);
      }
      for (const word of filesIn(first, args)) {
        const path = posix.join(folder, word.replace(/^.*[$`](\(.*\))?[^/]*\//, ""));
        if (PRODUCT.test(path)) named.started.add(path);
        if (PRODUCT.test(path) || path.startsWith("..")) continue;
        named.files.add(path);
        if (!/\.\w+$/.test(path))
          for (const suffix of fromAll(({ imports }) => imports?.extension)) named.files.add(path + suffix);
        if (!/\.(?!(ba|z)?sh$)\w+$/.test(path)) await follow((await read(path)) ?? "", folder);
      }
    }
  }

  for (const check of checks) await follow(check, ".");
  return named;
}

/** A command without the programs that only start it, as in `timeout 60 uv run pytest`. */
function unwrapped(words: string[]): string[] {
  const [first = "", second] = words;
  if (WRAPPERS.includes(`${first} ${second}`)) return unwrapped(words.slice(2));
  return SHELL_WRAPPER.test(first) || WRAPPERS.includes(first) ? unwrapped(words.slice(1)) : words;
}

function filesIn(first: string, args: string[]): string[] {
  const words = args.flatMap((word) => (word.startsWith("--") ? word.split("=") : word));
  const program = posix.basename(first);
  const runsTests = TEST_PROGRAMS.includes(program);
  const runsCode =
    runsTests || INTERPRETERS.some((each) => each.test(program) || each.test(`${program} ${words[0]}`));
  const loaded = words.filter((_, at) => {
    const flag = words[at - 1] ?? "";
    return LOADS.test(flag) && (runsCode || flag.startsWith("--") || program === "make");
  });
  const operands = words.filter((word) => !word.startsWith("-") && !loaded.includes(word) && word !== "run");
  const files = [...loaded, ...(first.includes("/") ? [first] : [])];
  if (runsTests || words.includes("--test") || TEST_PROGRAMS.includes(operands[0] ?? ""))
    return [...files, ...operands];
  // These only parse their operand.
  if (words.includes("--check") || (/sh$/.test(program) && words[0] === "-n"))
    return files.slice(loaded.length);
  return [...files, ...(runsCode ? operands.slice(0, 1) : [])].filter((word) => !/\s/.test(word.slice(60)));
}
