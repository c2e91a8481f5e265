import { posix } from "node:path";
import { readPackage } from "../../../ecosystems/node/package-json.js";
import { commandsIn } from "../../../text/shell.js";

/** What the checks run, found by following commands through package scripts, Makefiles and shell scripts. */
export interface Named {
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

const INTERPRETER =
  /^(node|nodejs|tsx|ts-node|deno|bun|(ba|da|z|k)?sh|source|\.|python[\d.]*|ruby|perl|php|lua|pwsh|Rscript|\$.*)$/;
/** Every operand of these is a test. */
const RUNNER = /^(pytest|mocha|jest|vitest|ava|tap|tape|bats|jasmine|uvu)$/;
const WRAPPER = /^(\w+=.*|env|exec|time|command|npx|bunx|cross-env|c8|nyc|timeout|\d+|-.*)$/;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all2?|concurrently|--run)$/;
const LOADS = /^(-r|-c|-f|--(require|import|loader|config|env-file|test-reporter|settings|rcfile|project))$/;
const HOLDS_OUTPUT = /(?<![2=-])>\s*[^&\s]|=["']?\$\(|\|\s*(tail|grep|head)\b|\b(docker|podman|chronic)\s/;
/** A check may run the product itself, as in `node src/cli.js --version`; fixing that is no test change. */
const PRODUCT = /(^|\/)(src|lib|app|cmd)\/(?!.*(test|check|verify|spec))/i;

/** `folders` are those whose package scripts may run: the root, and any workspace that the work touches. */
export async function namedByChecks(
  checks: readonly string[],
  folders: string[],
  read: Read,
): Promise<Named> {
  const named: Named = { files: new Set(), started: new Set(), programs: new Set(), quiet: false };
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
      if (SCRIPT_RUNNER.test(program) || args[0] === "--run") {
        for (const each of new Set([folder, ...folders])) {
          const { scripts } = readPackage(await read(posix.join(each, "package.json")));
          for (const text of scriptsAskedFor(scripts, args)) await follow(text, each);
        }
      }
      if (/^g?make$/.test(program)) {
        const makefile = (await read(posix.join(folder, "Makefile"))) ?? "";
        // make does nothing when a file has the target's name.
        for (const target of args) named.files.add(posix.join(folder, target));
        await follow(recipes(makefile, args), folder);
      }
      for (const word of filesIn(first, args)) {
        const path = posix.join(folder, word.replace(/^.*[$`](\(.*\))?[^/]*\//, ""));
        if (PRODUCT.test(path)) named.started.add(path);
        if (PRODUCT.test(path) || path.startsWith("..")) continue;
        named.files.add(path);
        if (!/\.\w+$/.test(path)) for (const suffix of [".js", ".py"]) named.files.add(path + suffix);
        if (!/\.(?!(ba|z)?sh$)\w+$/.test(path)) await follow((await read(path)) ?? "", folder);
      }
    }
  }

  for (const check of checks) await follow(check, ".");
  return named;
}

/** A command without the programs that only start it, as in `timeout 60 uv run pytest`. */
function unwrapped(words: string[]): string[] {
  const start = words.findIndex((word) => !WRAPPER.test(word));
  const inner = start === -1 ? [] : words.slice(start);
  return /^(uv|poetry|pipenv|pdm) run$|^(pnpm|npm) exec$/.test(`${inner[0]} ${inner[1]}`)
    ? inner.slice(2)
    : inner;
}

function filesIn(first: string, args: string[]): string[] {
  const words = args.flatMap((word) => (word.startsWith("--") ? word.split("=") : word));
  const program = posix.basename(first);
  const runsCode = INTERPRETER.test(program) || RUNNER.test(program);
  const loaded = words.filter((_, at) => {
    const flag = words[at - 1] ?? "";
    return LOADS.test(flag) && (runsCode || flag.startsWith("--") || program === "make");
  });
  const operands = words.filter((word) => !word.startsWith("-") && !loaded.includes(word) && word !== "run");
  const files = [...loaded, ...(first.includes("/") ? [first] : [])];
  if (RUNNER.test(program) || words.includes("--test") || operands[0] === "pytest")
    return [...files, ...operands];
  // These only parse their operand.
  if (words.includes("--check") || (/sh$/.test(program) && words[0] === "-n"))
    return files.slice(loaded.length);
  const runs = runsCode || (/^(go|dart)$/.test(program) && words[0] === "run");
  return [...files, ...(runs ? operands.slice(0, 1) : [])].filter((word) => !/\s/.test(word.slice(60)));
}

function scriptsAskedFor(scripts: Record<string, string>, args: string[]): string[] {
  const wanted = args.map((word) => (word === "t" ? "test" : word.replace(/^npm:/, "")));
  const asked = (name: string) =>
    wanted.some((word) => (word.endsWith("*") ? name.startsWith(word.replace(/\*+$/, "")) : word === name));
  return Object.entries(scripts)
    .filter(([name]) => asked(name) || asked(name.replace(/^(pre|post)/, "")))
    .map(([, text]) => text);
}

/** The recipes of `targets` and of what they depend on, with simple variables filled in. */
function recipes(makefile: string, targets: string[]): string {
  const values = new Map(
    [...makefile.matchAll(/^(\w+)\s*[:?]?=[ \t]*(.*)/gm)].map(([, name, value]) => [name, value]),
  );
  const text = makefile.replace(
    /\$[({](\w+)[)}]/g,
    (_, name: string) => values.get(name) ?? (name === "MAKE" ? "make" : `$${name}`),
  );
  const rules = [...text.matchAll(/^([^\s#:=.][^#:=\n]*)::?(?![:=])([^;\n]*);?(.*(?:\n\t.*)*)/gm)];
  const goals = targets.filter((word) => !/^-|=/.test(word));
  const wanted = new Set(goals.length > 0 ? goals : rules[0]?.[1]?.split(/\s+/));
  const found: string[] = [];
  for (const target of wanted) {
    for (const [, names = "", needs = "", recipe = ""] of rules) {
      if (!names.split(/\s+/).includes(target)) continue;
      for (const need of needs.match(/\S+/g) ?? []) wanted.add(need);
      found.push(recipe.replace(/^\s*[@+-]+/gm, "").replaceAll("$$", "$"));
    }
  }
  return found.join("\n");
}
