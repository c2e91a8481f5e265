import { opening } from "./cue.js";
import { respell } from "./spelling.js";

/** What a task says in its author's own words, in lower case. An identifier or a path is `§`. */
export interface TaskText {
  /** The sentences that may hold the request, without greetings and politeness. */
  sentences: Sentence[];
  /** All of the prose that was read. */
  text: string;
  /** The distinct identifiers and paths that the prose names. */
  names: string[];
  /** The first line of a pasted error. */
  error: string | undefined;
  /** Several lines of prose, as an issue has. */
  long: boolean;
}

export interface Sentence {
  text: string;
  question: boolean;
}

/** People ask at the start or the end, so the middle of a long task is not read. */
const HEAD = 6000;
const TAIL = 2000;
const MAX_SENTENCE = 400;

const ERROR_LINE =
  /^\W*(?:traceback \(|(?:uncaught |unhandled )?[\w.$]{0,80}\w(?:error|exception)(?::|$)|exception in |caused by:|(?:fatal|panic|error|warning)(?:\[\w+\])?:|npm (?:err!|error)|segmentation fault|\S{1,200} error \w*\d+:|\S{1,200}:\d+: (?:fatal )?error)/i;
const OUTPUT_LINE =
  /^\s*(?:at \S.*[\d)]$|File ".*", line \d|goroutine \d|-->|\d+ +\||[|●$>] |(?:FAIL|ERROR|WARN|INFO|DEBUG)\b|\[?\d{4}-\d\d-\d\d|(?:Expected|Received):)|^(?: {4}|\t)\s*[^\s*\d-].*[(){};=]/;
/** The questions and commands of an issue form, which its author did not write. */
const FORM_LINE =
  /^(?:describe (?:the (?:bug|solution|problem|feature|issue)|alternatives)|is your feature request|is there an existing issue|what (?:happened|did you|problem does|version|is the (?:expected|current))|how (?:can we|to) reproduce|(?:summary|description|overview|why|what|how|context|notes?|documentation|docs)\W*$)/i;
const NAME =
  /`[^`]{1,200}`|(?<![\w./-])(?:--[a-z][\w-]*|@\w+|[\w.]+\(\)|[\w./-]*\w\.[a-z]\w*|\w*(?:[a-z][A-Z]|[a-zA-Z]_[a-zA-Z])\w*)/g;
/** Written like identifiers, but not things in the user's code. */
const NOT_NAME =
  /^(?:e\.g|i\.e|ios|macos|github|gitlab|javascript|typescript|graphql|postgresql|mysql|mongodb|grpc|oauth|openapi|jsdoc|tsdoc|(?:node|next|vue)\.js)$/i;
const PROSE_FILE = /^`?(?:[\w./-]*\.(?:md|mdx|rst|adoc)|readme\S*)`?$/i;
const preamble =
  opening(`hi, hey, hello, ok, okay, so, now, also, and, but, then, first, next, finally, just, quickly,
  briefly, carefully, thoroughly, kindly, please, claude, quick (?:one|question|q), question, task, todo, title, goal,
  urgent, sorry, btw, yo, hmm, um, lets, go ahead and, go(?= (?:find|look|check)), try (?:to|and),
  can (?:you|someone|anyone), could (?:you|someone|anyone), would you(?: mind)?, will you, mind(?= \\w+ing),
  i(?: would|d)? (?:need|want|like|love|have)(?: you)? to, we(?: would|d)? (?:need|want|like|have) to, need to, want to,
  i(?: a)?m trying to, trying to, help(?: me| us)?(?: to)?(?! text), your (?:job|task) is to, do you know,
  i(?:m| am| was) (?:curious|wondering), i wonder, curious, wondering, i (?:cant|dont) (?:remember|recall),
  cant remember, i forg[eo]t`);

export function parseTaskText(task: string): TaskText {
  const lines = ends(task)
    .replace(/<!--[\s\S]*?(?:-->|$)/g, "")
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
  const names = new Set<string>();
  const prose: string[] = [];
  let error: string | undefined;
  let fenced = false;
  for (const line of lines) {
    const fence = /^\s*(?:```|~~~)(?!.*```)/.test(line);
    if (fence) fenced = !fenced;
    const failure = ERROR_LINE.test(line.slice(0, MAX_SENTENCE));
    if (failure) error ??= line.trim();
    if (fence || fenced || OUTPUT_LINE.test(line.slice(0, MAX_SENTENCE))) continue;
    // What follows a message on its line may be the request.
    const own = failure
      ? (/(?:[.,?] | [-–—] |(?= why | what (?:does|is) ))(.*)/.exec(line)?.[1] ?? "")
      : line;
    const bare = own.replace(/^[\s#*+•-]*(?:\d+[.)] |\[[ x]\] )?|\*\*/g, "").trim();
    if (bare && !(lines.length > 2 && !/^why\?+$/i.test(bare) && FORM_LINE.test(bare)))
      prose.push(normalise(bare, names));
  }
  const sentences = prose
    .flatMap((line) => line.split(/(?<=[.?!;])\s+|\s[-–—]+\s/))
    .map((sentence) => ({
      text: withoutPreamble(sentence.slice(0, MAX_SENTENCE)).replace(/(?:,? please)?[.?!;\s]*$/, ""),
      question: sentence.endsWith("?"),
    }))
    .filter(({ text }) => text);
  return { sentences, text: prose.join("\n"), names: [...names], error, long: prose.length > 3 };
}

/** The start and the end of a long task, with a code fence between them if the cut took one. */
function ends(task: string): string {
  if (task.length <= HEAD + TAIL) return task;
  const fences = task.slice(HEAD, -TAIL).split("\n```").length - 1;
  return [task.slice(0, HEAD), ...(fences % 2 ? ["```"] : []), task.slice(-TAIL)].join("\n");
}

export function withoutPreamble(clause: string): string {
  const bare = clause.replace(/^[^a-z\d§]+/, "");
  const words = preamble(bare);
  return words ? withoutPreamble(bare.slice(words.length)) : bare;
}

function normalise(line: string, names: Set<string>): string {
  return line
    .replace(/https?:\/\/\S+|\S{200,}|["“][^"“”]{1,200}["”]/g, "§")
    .replace(NAME, (name) => {
      if (NOT_NAME.test(name)) return name.replaceAll(".", "");
      if (PROSE_FILE.test(name)) return "readme";
      names.add(name.replaceAll("`", ""));
      return "§";
    })
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/\s+/g, " ")
    .replace(/[a-z]+/g, respell);
}
