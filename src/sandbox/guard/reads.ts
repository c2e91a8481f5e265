import { readdirSync } from "node:fs";
import { basename, relative } from "node:path";
import { isInside, realTarget } from "../../platform/real-path.js";
import { orNothing } from "../../text/errors.js";
import { literally } from "../../text/text.js";
import { refuseRead } from "./paths.js";
import type { Policy } from "./policy.js";
import { findRoots, operandsOf, valuesOf } from "./programs.js";
import { locate } from "./shell-words.js";

/** These show at most a file's name. */
const NAMES_ONLY = new Set(
  ": [ chmod du echo find git ls mkdir printf rm rmdir stat test touch wc".split(" "),
);
/** The first operand of these is a pattern or a script. */
const SEARCHERS = new Set("ack ag awk egrep fgrep grep jq rg sed".split(" "));
const SEARCH_OPTIONS =
  "-e --regexp -A -B -C -m -d -g --glob -t --type --include --exclude --exclude-dir".split(" ");
const MAX_MATCHES = 5000;

/** Why a command would show a withheld file that it does not spell out: through a glob, an option or a folder. */
export function refuseIndirectRead(policy: Policy, [program = "", ...args]: string[], cwd: string) {
  const name = basename(program);
  const recursive = readsFolders(name, args);
  if (NAMES_ONLY.has(name) && !recursive) return undefined;
  const operands = filesOf(name, args).flatMap((path) => matchesOf(locate(cwd, path)));
  const optionValues = args
    .flatMap((arg) => /^(?:--(?!(?:in|ex)clude|glob)[\w-]+=|if=|-[a-zA-Z](?=[/.]))(.+)/.exec(arg)?.[1] ?? [])
    .map((path) => locate(cwd, path));
  for (const path of [...operands, ...optionValues]) {
    const reason = refuseRead(policy, path);
    if (reason) return reason;
  }
  if (!recursive) return undefined;
  for (const folder of (operands.length > 0 ? operands : [cwd]).map((path) => realTarget(path))) {
    const file = policy.denyRead.find(
      (path) =>
        isInside(folder, path) && !skips(name, args, relative(folder, path), isInside(policy.tree, path)),
    );
    if (file)
      return `\`${name}\` would read ${file}, which is withheld from this role. Use \`git grep\`, name narrower folders, or leave it out with grep's --exclude=${basename(file)}.`;
  }
  return undefined;
}

/** The paths that the shell will make of one with `*`, `?` or `[…]` in it. */
export function matchesOf(path: string): string[] {
  if (!/[*?[]/.test(path)) return [path];
  let matches = [""];
  for (const part of path.split("/").slice(1)) {
    const namesIn = (folder: string) => (/[*?[]/.test(part) ? namesLike(part, folder) : [part]);
    matches = matches
      .flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`))
      .slice(0, MAX_MATCHES);
  }
  return [path, ...matches];
}

function namesLike(glob: string, folder: string): string[] {
  const pattern = patternOf(glob);
  // The shell too finds nothing in a missing folder.
  const names = orNothing(() => readdirSync(`${folder}/`)) ?? [];
  return names.filter((name) => pattern.test(name) && (name[0] !== "." || glob[0] === "."));
}

/** A list in brackets is taken for any one character. */
function patternOf(glob: string): RegExp {
  const source = glob.replace(/\*+|\?|\[[^\]]+\]|./gs, (part) => {
    if (part[0] === "*") return ".*";
    return part === "?" || part.length > 1 ? "." : literally(part);
  });
  return new RegExp(`^${source}$`, "s");
}

function readsFolders(name: string, args: string[]): boolean {
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  if (name.endsWith("grep"))
    return has(/^(-[a-zA-Z]*[rR]|--(dereference-)?recursive|(--directories=)?recurse$)/);
  if (name === "cp") return has(/^(-[a-zA-Z]*[rRa]|--recursive|--archive)/);
  if (name === "find") return has(/^-(exec|ok)/);
  if (name === "git") return has(/^--(no-index|no-exclude-standard)$/);
  return ["ack", "ag", "diff", "mv", "rg", "rsync", "tar", "zip"].includes(name);
}

function filesOf(name: string, args: string[]): string[] {
  if (name === "find") return findRoots(args);
  if (name === "git") return operandsOf(args).slice(args.includes("grep") ? 2 : 1);
  if (["cp", "mv", "rsync"].includes(name) && !args.includes("-t")) return operandsOf(args).slice(0, -1);
  if (!SEARCHERS.has(name)) return operandsOf(args);
  const hasPattern = args.some((arg) => /^(-[ef]|--regexp|--file)/.test(arg));
  return operandsOf(args, SEARCH_OPTIONS).slice(hasPattern ? 0 : 1);
}

/** Whether a search passes over the file at `path` below its folder. */
function skips(name: string, args: string[], path: string, ignored: boolean): boolean {
  if (name === "rg")
    return ignored && !args.some((arg) => /^(-[a-zA-Z]*[ug.]|--no-ignore|--hidden|--glob)/.test(arg));
  const matches = (option: string, names: string[]) =>
    valuesOf(args, [option]).some((glob) => names.some((each) => patternOf(glob).test(each)));
  const only = name === "find" ? "-name" : "--include";
  return (
    matches("--exclude", [basename(path)]) ||
    matches("--exclude-dir", path.split("/").slice(0, -1)) ||
    (valuesOf(args, [only]).length > 0 && !matches(only, [basename(path)]))
  );
}
