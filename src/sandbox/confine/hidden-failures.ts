import { basename } from "node:path";
import { type Pipeline, parse, type Redirect, type Statement, type SyntaxNode } from "unbash";
import { childrenOf, commandsIn, hasSeveralLines } from "../../text/shell.js";
import { isBuildCommand } from "../origin/builds.js";

/**
 * Exit traps for a script, its pipelines and their stages. `pipefail` would not do: older dash lacks it, it fails `yes | cmd`, and
 * it cannot tell how a command that `head` cut off would have ended. They are on one line, to keep line numbers.
 */
const TRAPS = [
  // 141 is SIGPIPE: the reader had all that it wanted.
  'cst_note() { cst_status=$?; case $cst_status in 0|141) ;; *) echo $cst_status >|"$cst_failed";; esac; return $cst_status; }',
  // Lets the writer run to its end, unless it has none, like `yes`.
  "cst_drain() { cst_status=$?; head -c 16000000 >/dev/null; exit $cst_status; }",
  'cst_end() { cst_status=$?; [ $cst_status != 0 ] || read -r cst_status <"$cst_failed" || cst_status=0; rm -f "$cst_failed"; exit $cst_status; }',
].join("; ");
/** A failure is noted in a file, since a subshell or a loop would forget it. */
const OPEN_SCRIPT = 'cst_failed=$(mktemp "$TMPDIR/cst-failed.XXXXXX") || exit; trap cst_end EXIT; ( ';
/** It begins with a space, since bash reads `((` as arithmetic. */
const OPEN_PIPELINE = ' ( cst_failed=$(mktemp "$cst_failed.XXXXXX") || exit; trap cst_end EXIT; ';

const SEARCH = /^([ef]?grep|rg|git( -C \S+| --\S+)* grep)( |$)/;
/** What stands before `&&` to ask a question, as in `[ -d web ] && npm test`. */
const QUESTION = /^(\[|test|command -v|which|type)( |$)/;
/** With searches and questions, what a list of files or processes is made with. It may well be empty. */
const LISTS = /^(ls|pgrep|lsof|echo|printf|read)( |$)/;
/** After `npm test &&`, these make a retry or an expected failure of it. */
const JUMP = /^(break|continue|exit|return)( |$)/;
/** Programs that run the rest of their words. */
const WRAPPER = /^(env|cross-env|timeout|time|nice|xvfb-run|xargs|find)$/;

/** What becomes of a node's status. */
interface Use {
  /** Something else runs or not because of it. */
  isCondition: boolean;
  /** The script expects that it may fail, as with `if` and `||`. */
  isHandled: boolean;
  /** A later command's status takes its place. */
  isReplaced: boolean;
}

/** Text to put in at an offset of the script. */
type Insertion = [offset: number, text: string];

/** The arguments with which `sh` runs a script so that its status tells of any failure in it. */
export function shellArguments(script: string, isCondition = false): string[] {
  // As in CI, a script of several lines fails with any of them, not only with the last.
  return [hasSeveralLines(script) ? "-ec" : "-c", withFailuresKept(withPlainRedirects(script), isCondition)];
}

/** To dash, bash's `lint &> log` means `lint &` and then `> log`, which always succeeds. */
function withPlainRedirects(script: string): string {
  const redirectsUnder = (node: SyntaxNode): Redirect[] =>
    node.type === "Redirect" ? [node] : childrenOf(node).flatMap(redirectsUnder);
  return redirectsUnder(parse(script))
    .filter(({ operator }) => operator.startsWith("&>"))
    .sort((a, b) => b.pos - a.pos)
    .reduce(
      (text, { pos, end }) => `${text.slice(0, pos)} ${text.slice(pos + 1, end)} 2>&1${text.slice(end)}`,
      script,
    );
}

/**
 * The script, changed so that a later command's success hides no failure: that of any stage in `pytest | tail`, or
 * that of a build, a linter or the tests in `npm run lint; npm test`.
 */
function withFailuresKept(script: string, isCondition: boolean): string {
  const whole = parse(script);
  // The shell will say what is wrong with it.
  if (whole.errors?.length) return script;
  // A script that reads `$?`, and not just to print it, deals with statuses itself.
  const isHandled = isCondition || script.replace(/\b(echo|printf) [^;\n|&>]*([;\n&]|$)/g, "").includes("$?");
  const use = { isCondition: isHandled, isHandled, isReplaced: false };
  const insertions = insertionsUnder(whole, script, use).sort(([a], [b]) => a - b);
  if (insertions.length === 0) return script;
  const changed = insertions.reduceRight(
    (text, [at, more]) => text.slice(0, at) + more + text.slice(at),
    script,
  );
  return `${TRAPS}; ${OPEN_SCRIPT}${changed}\n)`;
}

function insertionsUnder(node: SyntaxNode, script: string, use: Use): Insertion[] {
  // A substitution within a command is there for its text.
  if (node.type === "Command" || node.type === "Word") return [];
  // Only a bare `wait` hides how a job in the background ended. A server's is of no interest.
  if (node.type === "Statement" && node.background && !waitsForAll(script)) return [];
  // In `! lint | grep error`, another failure would make it pass.
  if (node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation")) return [];
  const isQuestion = node.type === "Pipeline" && asksAboutOutput(node, use.isCondition);
  const inner = childrenOf(node).flatMap((child, index, { length }) => {
    const isClause = "clause" in node && child === node.clause;
    const operators = node.type === "AndOr" ? node.operators.slice(index) : [];
    const jumps = operators.length > 0 && linesIn(node, script).some((line) => JUMP.test(line));
    const isFollowed = child.type === "Statement" && index < length - 1;
    return insertionsUnder(child, script, {
      isCondition: use.isCondition || isClause || operators.length > 0,
      isHandled: use.isHandled || isClause || isQuestion || jumps || operators.includes("||"),
      // A function's status is for its caller to judge.
      isReplaced:
        node.type !== "Function" && (use.isReplaced || isFollowed || /^(For|While)$/.test(node.type)),
    });
  });
  const [opening, closing] =
    node.type === "Statement" && use.isReplaced && !use.isHandled
      ? noteAround(node, script)
      : node.type === "Pipeline" && node.commands.length > 1 && !isQuestion
        ? trapsAround(node, script)
        : [[], []];
  return [...opening, ...inner, ...closing];
}

function waitsForAll(script: string): boolean {
  const lines = commandsIn(script).map(({ words }) => words.join(" "));
  return lines.includes("wait") && !/\$!|kill/.test(script);
}

/** Notes the failure of a build, a linter or the tests, or of the `cd` that leads to them, and lets the rest run. */
function noteAround({ command }: Statement, script: string): [Insertion[], Insertion[]] {
  const judges = (line: string) =>
    isBuildCommand(line.split(" ")) || (command.type === "Command" && /^cd /.test(line));
  const lines = linesIn(command, script);
  const asks = lines.slice(0, lines.findLastIndex(judges)).some((line) => QUESTION.test(line));
  const part = asks && command.type === "AndOr" ? command.commands.at(-1) : command;
  if (!part || !/^(Command|Pipeline|AndOr)$/.test(part.type) || !linesIn(part, script).some(judges))
    return [[], []];
  if ((asks && part === command) || lines.some((line) => JUMP.test(line))) return [[], []];
  // `count=$(lint | grep -c warning)` has the status of the search.
  if (part.type === "Command" && lines.some((line) => SEARCH.test(line))) return [[], []];
  const opening: Insertion[] = [[part.pos, " { "]];
  // In `build | grep warning; npm test`, the search only picks what to show.
  const filters =
    part.type === "Pipeline" && part.prefixes.length === 0 && SEARCH.test(lineOf(part.commands.at(-1)));
  if (filters && !asksAboutOutput(part, false) && !hasSeveralLines(script))
    opening.push([part.end, " | cat"]);
  return [opening, [[part.end, "; cst_note; }"]]];
}

/** The insertions before the stages, and those after them. */
function trapsAround({ commands, pos }: Pipeline, script: string): [Insertion[], Insertion[]] {
  const [opening, closing]: [Insertion[], Insertion[]] = [[], []];
  for (const [index, stage] of commands.entries()) {
    const isLast = index === commands.length - 1;
    // The first stage includes `time`, which to dash is a program.
    const start = index === 0 ? pos : stage.pos;
    const drains = index > 0 && /^(\S*\/)?head( |$)/.test(lineOf(stage));
    // A search that finds nothing has not failed, as in `git ls-files | grep .sh | xargs -r shellcheck`.
    const notes = !isLast && !onlyLooks(stage, script);
    if (index === 0) opening.push([start, OPEN_PIPELINE]);
    if (drains || notes) {
      opening.push([start, ` ( trap ${drains ? "cst_drain" : "cst_note"} EXIT; ( `]);
      closing.push([stage.end, " ) )"]);
    }
    if (isLast) closing.push([stage.end, " )"]);
  }
  return [opening, closing];
}

/** In `app --bad 2>&1 | grep -q Usage` and `lint | grep error && exit 1`, only the search is meant to count. */
function asksAboutOutput({ commands }: Pipeline, isCondition: boolean): boolean {
  const line = lineOf(commands.at(-1));
  if (!SEARCH.test(line)) return false;
  const isQuiet = / (-[a-zA-Z]*q|--quiet|--silent)/.test(line);
  const dropsNoise = / (-[a-zA-Z]*v|--invert-match)/.test(line);
  return isQuiet || (isCondition && !dropsNoise);
}

function onlyLooks(stage: SyntaxNode, script: string): boolean {
  const lists = (line: string) => SEARCH.test(line) || LISTS.test(line);
  const lines = linesIn(stage, script).slice(stage.type === "Command" ? -1 : 0);
  // A question with nothing to list, as in `test -f dist/app.js | tee log`, is the check itself.
  return lines.some(lists) && lines.every((line) => lists(line) || QUESTION.test(line));
}

/** Each command in a node, from the name of its program on. For `xargs grep` or `timeout 60 pytest`, the inner one. */
function linesIn({ pos, end }: SyntaxNode, script: string): string[] {
  return commandsIn(script.slice(pos, end)).map(({ words }) => {
    const lines = words.map((word, at) => [basename(word), ...words.slice(at + 1)].join(" "));
    const inner = lines
      .slice(words.indexOf("-exec") + 1)
      .find((line) => SEARCH.test(line) || isBuildCommand(line.split(" ")));
    return (WRAPPER.test(basename(words[0] ?? "")) && inner) || lines[0] || "";
  });
}

/** A simple command as it is written, without its variables and redirections. */
function lineOf(node: SyntaxNode | undefined): string {
  return node?.type === "Command" ? [node.name, ...node.args].map((word) => word?.text).join(" ") : "";
}
