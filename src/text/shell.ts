import { parse, type SyntaxNode } from "unbash";

/** A simple command, without its quotes. Variables and substitutions stay as they are written. */
export interface ShellCommand {
  words: string[];
  /** Where earlier `cd`s of the script have led. It is not normalised. */
  folder: string;
}

/** Read from the node's JSON form, so that no kind of syntax can hide a command from a walk. */
export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const fields: object = "toJSON" in node && typeof node.toJSON === "function" ? node.toJSON() : node;
  return Object.values(fields)
    .flat()
    .filter((value) => typeof value?.type === "string");
}

/**
 * Whatever a script may run, also from an array or a here-document. Text that is not valid shell, such
 * as some Makefile recipes, is also read line by line, so that one stray quote hides nothing after it.
 */
export function commandsIn(script: string, folder = "."): ShellCommand[] {
  const text = script.replaceAll("\r\n", "\n");
  const whole = parse(text);
  const lines = whole.errors?.length ? text.split(/(?<!\\)\n/).map((line) => parse(line)) : [];
  const shell = { folder };
  return [...commandsUnder(whole, { folder }), ...lines.flatMap((line) => commandsUnder(line, shell))];
}

function commandsUnder(node: SyntaxNode, outer: { folder: string }): ShellCommand[] {
  const shell = /^(Subshell|CommandExpansion|ProcessSubstitution)$/.test(node.type) ? { ...outer } : outer;
  const { folder } = shell;
  const inner = childrenOf(node).flatMap((child) => commandsUnder(child, shell));
  if (node.type === "HereDocBody") return [...inner, ...commandsIn(node.text, folder)];
  if (node.type === "ArrayValue")
    return [...inner, { words: node.elements.map(({ value }) => value), folder }];
  if (node.type !== "Command" || !node.name) return inner;
  // In `node < check.js`, the input is as good as an operand.
  const inputs = node.redirects.flatMap((to) => (to.operator === "<" && to.target) || []);
  const words = [node.name, ...node.args, ...inputs].map((word) =>
    word.type === "Word" ? word.value : word.text,
  );
  if (words[0] === "cd" && words[1] && !/[$`]/.test(words[1])) shell.folder = `${folder}/${words[1]}`;
  return [...inner, { words, folder }];
}

/** How the shell reads the text at an offset of a script. */
export function quotingAt(script: string, offset: number): "single" | "double" | "none" {
  let quoting: ReturnType<typeof quotingAt> = "none";
  let node: SyntaxNode | undefined = parse(script);
  while (node) {
    if (node.type === "SingleQuoted") quoting = "single";
    else if (node.type === "DoubleQuoted") quoting = "double";
    else if (node.type === "CommandExpansion") quoting = "none";
    node = childrenOf(node).find(({ pos, end }) => pos <= offset && offset < end);
  }
  return quoting;
}

/** A line break inside quotes, as in `node -e "…"`, or after a backslash does not count. */
export function hasSeveralLines(command: string): boolean {
  const script = command.trim();
  return [...script.matchAll(/(?<!\\)\n/g)].some(({ index }) => quotingAt(script, index) === "none");
}
