import { basename, normalize } from "node:path";
import { type Command, parse, type Redirection, type SyntaxNode } from "unbash";
import { childrenOf } from "../../text/shell.js";
import { expand, expandAll, locate, type ShellState, UNKNOWN } from "./shell-words.js";

/** One thing that a command line does: start a program, or open a file for a redirection. */
export type ShellAction =
  { kind: "run"; argv: string[]; cwd: string } | { kind: "read" | "write"; path: string };

const MAX_TURNS = 30;
const SHELLS = ["sh", "bash", "dash", "zsh", "ksh"];
/** Programs that start another, each with its options that take a value. */
const WRAPPERS = new Map([
  ["env", ["-u", "--unset", "-C", "--chdir"]],
  ["sudo", ["-u", "-g"]],
  ["timeout", ["-s", "-k", "--signal", "--kill-after"]],
  ["xargs", ["-I", "-n", "-P", "-d", "-L", "-a"]],
  ["nice", ["-n"]],
]);
for (const name of ["time", "nohup", "command", "builtin", "exec", "stdbuf", "setsid"])
  WRAPPERS.set(name, []);

/** The actions of a command line, also those inside substitutions, `eval` and `bash -c`. Throws on bad syntax. */
export function actionsOf(source: string, state: ShellState): ShellAction[] {
  return walk(parse(source), state);
}

function walk(node: SyntaxNode, state: ShellState): ShellAction[] {
  const children = (of: ShellState) => childrenOf(node).flatMap((child) => walk(child, of));
  switch (node.type) {
    case "Script": {
      const [error] = node.errors ?? [];
      if (error) throw new Error(`it is not valid bash (${error.message})`);
      return children(state);
    }
    case "Subshell":
    case "Function":
    case "CommandExpansion":
    case "ProcessSubstitution":
      return children(fork(state));
    case "Pipeline":
      return node.commands.flatMap((command) =>
        walk(command, node.commands.length > 1 ? fork(state) : state),
      );
    case "Statement":
      return children(node.background ? fork(state) : state);
    case "Redirected":
      return [...node.redirects.flatMap((redirect) => walk(redirect, state)), ...walk(node.command, state)];
    case "For": {
      const words = (node.wordlist ?? []).flatMap((word) => expandAll(word, state));
      const turns = words.slice(0, MAX_TURNS).flatMap((word) => {
        const turn = fork(state);
        turn.variables.set(node.name.value, word);
        return walk(node.body, turn);
      });
      // Once more with the variable unknown, since the shell may split a word or there may be more of them.
      state.variables.delete(node.name.value);
      return [...children(state), ...turns];
    }
    case "Redirect":
      return [...children(state), ...opened(node, state)];
    case "Command":
      return [...children(state), ...commandActions(node, state)];
    default:
      return children(state);
  }
}

function opened(redirect: Redirection, state: ShellState): ShellAction[] {
  if (redirect.type !== "Redirect" || !redirect.target) return [];
  const target = expand(redirect.target, state);
  if (redirect.operator.endsWith("&") && /^(\d+-?|-)$/.test(target)) return [];
  return [{ kind: redirect.operator.includes(">") ? "write" : "read", path: locate(state.cwd, target) }];
}

function commandActions(command: Command, state: ShellState): ShellAction[] {
  for (const item of command.name ? command.suffix : command.prefix) {
    if (item.type !== "Assignment") continue;
    const value = item.value.type === "Word" && !item.append ? expand(item.value, state) : UNKNOWN;
    state.variables.set(item.name, value);
  }
  if (!command.name) return [];
  const argv = [command.name, ...command.args].flatMap((arg) =>
    arg.type === "Word" ? expandAll(arg, state) : arg.text,
  );
  const input = command.redirects.flatMap((redirect) => {
    if (redirect.type === "HereDoc") return redirect.body.text;
    return redirect.type === "HereString" && redirect.target ? expand(redirect.target, state) : [];
  });
  return programActions(argv, state, input[0]);
}

function programActions(argv: string[], state: ShellState, input?: string): ShellAction[] {
  const [program, ...args] = argv;
  if (program === undefined) return [];
  const name = basename(program);
  if (name === "cd" || name === "pushd" || name === "popd") {
    const target =
      args.find((arg) => !/^-./.test(arg)) ?? (name === "cd" ? state.variables.get("HOME") : "-");
    const path = target === undefined || target === "-" ? UNKNOWN : locate(state.cwd, target);
    state.cwd = path.includes(UNKNOWN) ? UNKNOWN : normalize(path);
    return [];
  }
  if (name === "eval") return nested(args.join(" "), state);
  if (SHELLS.includes(name)) {
    const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    const script = flag === -1 ? args.every((arg) => arg.startsWith("-")) && input : args[flag + 1];
    if (script) return nested(script, fork(state));
  }
  const valued = WRAPPERS.get(name);
  if (!valued || (name === "command" && /^-[vV]/.test(args[0] ?? "")))
    return [{ kind: "run", argv, cwd: state.cwd }];

  const own = (arg: string, index: number) =>
    /^(-|\w+=|[\d.]+[smhd]?$)/.test(arg) || valued.includes(args[index - 1] ?? "");
  const start = args.findIndex((arg, index) => !own(arg, index));
  if (start === -1) return [];
  const folder = args.slice(0, start).find((_, index) => /^(-C|--chdir)$/.test(args[index - 1] ?? ""));
  const inner = [...args.slice(start), ...(name === "xargs" ? [UNKNOWN] : [])];
  return programActions(inner, folder ? { ...state, cwd: locate(state.cwd, folder) } : state, input);
}

function nested(script: string, state: ShellState): ShellAction[] {
  const actions = actionsOf(script, state);
  // Text that is pasted into a script at run time may hold any command.
  return script.includes(UNKNOWN) ? [...actions, { kind: "run", argv: [UNKNOWN], cwd: state.cwd }] : actions;
}

function fork({ cwd, variables }: ShellState): ShellState {
  return { cwd, variables: new Map(variables) };
}
