import { basename } from "node:path";
import type { WriteKind } from "./paths.js";

export interface Write {
  path: string;
  change: WriteKind;
}

const HARMLESS = new Set(
  `: [ basename cat cmp column comm command cut date df diff dirname du echo egrep exit export false fgrep file
  grep head hexdump jq ls md5sum nl od paste printf pwd read readlink realpath seq set sha256sum sleep sort stat
  tac tail test tr true type uname uniq wc which
  chmod cp mkdir mv rm rmdir tee touch`.split(/\s+/),
);
const FIND_ACTIONS = /^-(delete|exec(dir)?|ok(dir)?|fprint[0f]?|fls)$/;
const SED_PRINT = /^((\d+|\$|\/[^/]*\/)(,(\+?\d+|\$|\/[^/]*\/))?[pq];?)+$/;

/** Whether a command starts no other code, and writes at most what `writesOf` finds. */
export function isHarmless([program = "", ...args]: string[]): boolean {
  if (program === "find") return !args.some((arg) => FIND_ACTIONS.test(arg));
  if (program === "rg") return !args.some((arg) => /^--pre(=|$)/.test(arg));
  if (program === "sed")
    return args[0] === "-n" && SED_PRINT.test(args[1] ?? "") && !/^-/.test(args[2] ?? "");
  return HARMLESS.has(program);
}

/** The paths that a well-known program would change, as it was given them. */
export function writesOf([program = "", ...args]: string[]): Write[] {
  const all = (change: WriteKind, paths: string[]) => paths.map((path) => ({ path, change }));
  const contents = (paths: string[]) => all("content", paths);
  const name = basename(program);
  switch (name) {
    case "rm":
    case "rmdir":
    case "unlink":
      return all("remove", operandsOf(args));
    case "mkdir":
      return all("folder", operandsOf(args, ["-m"]));
    case "tee":
      return contents(operandsOf(args));
    case "touch":
    case "truncate":
      return contents(operandsOf(args, ["-r", "-d", "-t", "-s"]));
    case "chmod":
    case "chown":
      return contents(operandsOf(args).slice(args.some((arg) => /^-[rwx]+$/.test(arg)) ? 0 : 1));
    case "cp":
    case "mv":
    case "ln":
    case "install":
      return transfers(name, args);
    case "dd":
      return contents(args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []));
    case "sed":
    case "perl":
      return contents(editedInPlace(args));
    case "sort":
    case "curl":
      return contents(valuesOf(args, ["-o", "--output"]).filter((path) => path !== "-"));
    case "uniq":
      return contents(operandsOf(args, ["-f", "-s", "-w"]).slice(1));
    case "find": {
      const roots = findRoots(args);
      return args.includes("-delete") ? all("folder", roots.length > 0 ? roots : ["."]) : [];
    }
    default:
      return [];
  }
}

/** The arguments that are neither options nor the values of the options in `valued`. */
export function operandsOf(args: string[], valued: string[] = []): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isOperand = (arg: string, index: number) =>
    !arg.startsWith("-") && !valued.includes(args[index - 1] ?? "");
  return [...args.slice(0, end).filter(isOperand), ...args.slice(end + 1)].filter(Boolean);
}

export function valuesOf(args: string[], options: string[]): string[] {
  return args.flatMap((arg, index) => {
    if (options.includes(args[index - 1] ?? "")) return arg;
    return options.some((option) => arg.startsWith(`${option}=`)) ? arg.slice(arg.indexOf("=") + 1) : [];
  });
}

/** The folders that `find` is given, which stand before its first test. */
export function findRoots(args: string[]): string[] {
  const end = args.findIndex((arg) => /^[-(!]/.test(arg));
  return end === -1 ? args : args.slice(0, end);
}

function transfers(name: string, args: string[]): Write[] {
  const sources = operandsOf(args, ["-t", "--target-directory", "-m", "-S"]);
  const target =
    valuesOf(args, ["-t", "--target-directory"])[0] ?? (sources.length > 1 ? sources.pop() : ".");
  return sources.flatMap((source): Write[] => [
    { path: target ?? ".", change: { arriving: basename(source), replacesLink: name !== "cp" } },
    ...(name === "mv" ? [{ path: source, change: "remove" as const }] : []),
  ]);
}

function editedInPlace(args: string[]): string[] {
  if (!args.some((arg) => /^(-[nprsEzl0]*i|--in-place)/.test(arg))) return [];
  const scriptFlags = args.filter((arg) => /^(-[a-z]*[ef]|--expression|--file)$/.test(arg));
  const hasScript = scriptFlags.length > 0 || args.some((arg) => /^--(expression|file)=/.test(arg));
  return operandsOf(args, scriptFlags).slice(hasScript ? 0 : 1);
}
