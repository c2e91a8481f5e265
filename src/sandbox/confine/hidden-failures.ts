import { type Pipeline, parse, type Redirect, type Statement, type SyntaxNode } from "unbash";
import { childrenOf, commandsIn, hasSeveralLines } from "../../text/shell.js";
import { isBuildCommand } from "../origin/builds.js";

/**
 * Exit traps for a pipeline and its stages. `pipefail` would not do: older dash lacks it, it fails `yes | cmd`, and
 * it cannot tell how a command that `head` cut off would have ended. They are on one line, to keep line numbers.
 */
const TRAPS = [
  // 141 is SIGPIPE: the reader had all that it wanted.
  'cst_note() { cst_status=$?; case $cst_status in 0|141) ;; *) echo $cst_status >"$cst_failed";; esac; }',
  // Lets the writer run to its end, unless it has none, like `yes`.
  "cst_drain() { cst_status=$?; head -c 16000000 >/dev/null; exit $cst_status; }",
  'cst_end() { cst_status=$?; [ $cst_status != 0 ] || read -r cst_status <"$cst_failed" || cst_status=0; rm -f "$cst_failed"; exit $cst_status; }',
].join("; ");
/** It begins with a space, since bash reads `((` as arithmetic. */
const OPEN_PIPELINE = ' ( cst_failed=$(mktemp "$TMPDIR/cst-pipe.XXXXXX") || exit; trap cst_end EXIT; ';

const SEARCH = /^([ef]?grep|rg|git grep)( |$)/;
/** What stands before `&&` to ask a question, as in `[ -d web ] && npm test`. */
const QUESTION = /^(\[|test|command|which|type)$/;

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
  const insertions = insertionsUnder(whole, script, isCondition).sort(([a], [b]) => a - b);
  if (insertions.length === 0) return script;
  const changed = insertions.reduceRight(
    (text, [at, more]) => text.slice(0, at) + more + text.slice(at),
    script,
  );
  return `${TRAPS}; ${changed}`;
}

function insertionsUnder(node: SyntaxNode, script: string, isCondition: boolean): Insertion[] {
  // Nobody waits for a job in the background, and a substitution within a command is there for its text.
  if (node.type === "Command" || node.type === "Word" || (node.type === "Statement" && node.background))
    return [];
  // In `! lint | grep error`, another failure would make it pass.
  if (node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation")) return [];
  // A script that reads `$?` deals with statuses itself.
  const readsStatus = script.includes("$?");
  const children = childrenOf(node);
  const inner = children.flatMap((child) => {
    const isLast = child === children.at(-1);
    const decides = ("clause" in node && child === node.clause) || (node.type === "AndOr" && !isLast);
    const found = insertionsUnder(child, script, isCondition || decides);
    const isHidden = child.type === "Statement" && !isLast && !isCondition && !readsStatus;
    if (isHidden && judgesCode(child, script)) found.push([child.command.end, " || exit"]);
    return found;
  });
  if (node.type !== "Pipeline" || node.commands.length < 2) return inner;
  if (asksAboutOutput(node, isCondition || readsStatus)) return inner;
  const [opening, closing] = trapsAround(node);
  return [...opening, ...inner, ...closing];
}

/** The insertions before the stages, and those after them. */
function trapsAround({ commands }: Pipeline): [Insertion[], Insertion[]] {
  const [opening, closing]: [Insertion[], Insertion[]] = [[], []];
  for (const [index, stage] of commands.entries()) {
    const isLast = index === commands.length - 1;
    const line = lineOf(stage);
    const drains = index > 0 && /^head( |$)/.test(line);
    // A search that finds nothing has not failed, as in `git ls-files | grep .sh | xargs -r shellcheck`.
    const notes = !isLast && !SEARCH.test(line);
    if (index === 0) opening.push([stage.pos, OPEN_PIPELINE]);
    if (drains || notes) {
      opening.push([stage.pos, ` ( trap ${drains ? "cst_drain" : "cst_note"} EXIT; ( `]);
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

function judgesCode({ command, background }: Statement, script: string): boolean {
  if (background || !["Command", "Pipeline", "AndOr"].includes(command.type)) return false;
  const commands = commandsIn(script.slice(command.pos, command.end)).map(({ words }) => words);
  return commands.some(isBuildCommand) && !commands.some(([name = ""]) => QUESTION.test(name));
}

/** A simple command as it is written, without its variables and redirections. */
function lineOf(node: SyntaxNode | undefined): string {
  return node?.type === "Command" ? [node.name, ...node.args].map((word) => word?.text).join(" ") : "";
}
