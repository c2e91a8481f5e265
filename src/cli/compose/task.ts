import { statSync } from "node:fs";
import { warn } from "../../platform/warn.js";
import { bothGiven, CstError, orNothing, usageError } from "../../text/errors.js";
import { unreadSetting } from "../../text/markdown.js";
import { didYouMean, nearest } from "../../text/suggest.js";
import { withoutTerminalCodes } from "../../text/text.js";
import { readTaskFile } from "../read-input.js";
import { isDetached } from "./detach.js";

/** What the first word after the command may have been meant as, other than the start of a task. */
export interface Lookalikes {
  subcommands: string[];
  compositions: string[];
}

const QUOTE_IT = "If it is part of the task, put the whole task in one pair of quotes.";
/** Words with which other tools start a run. */
const VERBS = ["compose", "run", "start"];

/** The task, from the command line or a file. */
export async function readTask(
  words: string[],
  file: string | undefined,
  lookalikes: Lookalikes = { subcommands: [], compositions: [] },
): Promise<string> {
  refuseMistypedCommand(words, lookalikes);
  const task = await readOptionalTask(words.length > 0 ? words.join(" ") : undefined, file);
  if (task) return task;
  throw new CstError(
    "task-empty",
    "The task is empty.",
    'Say what to do: cst compose "Fix the rounding of order totals"',
  );
}

/** Empty when the user gave none. */
export async function readOptionalTask(text: string | undefined, file: string | undefined): Promise<string> {
  if (file === undefined) return withoutTerminalCodes(text ?? "").trim();
  if (text !== undefined) throw bothGiven("a task", "--task-file");
  // With --detach, the process that the user started has read the file, and passes its text on stdin.
  const task = await readTaskFile(isDetached ? "-" : file);
  const unread = unreadSetting(task, file);
  if (unread && !isDetached) warn(unread);
  return task.trim();
}

/** A slip on the command line must never become a paid run on the wrong task, or one without its limits. */
function refuseMistypedCommand(words: string[], { subcommands, compositions }: Lookalikes): void {
  const [first = "", second] = words;
  // `cst compose full "Add a thing"`, as claude-skill-tools has it.
  if (compositions.includes(first.toLowerCase()))
    throw usageError(
      `"${first}" is the name of a composition.`,
      `To use it: cst compose -c ${first} "<task>"\n${QUOTE_IT}`,
    );
  const phrases = words.filter((word) => word.includes(" "));
  // `cst compose lsit` and `cst compose resmue fix-1a2b`.
  if (/^[\x21-\x7e]+$/.test(first) && words.length <= 2 && phrases.length === 0)
    throw usageError(
      `"${first}" is not a command of cst compose, and too short to be a task.`,
      `${didYouMean(first, subcommands)}A task is a few words in quotes: cst compose "Fix the rounding of order totals"`,
    );
  if (second?.includes(" ") && !first.includes(" ")) {
    // `cst compose ful "Add a thing"`. A short word such as "Fix" is close to too many names.
    const composition = first.length > 2 && /^[a-z]/.test(first) && nearest(first, compositions);
    if (composition && composition.length > 3 && composition.startsWith(first.slice(0, 2)))
      throw usageError(`"${first}" stands before the task.`, `Did you mean -c ${composition}? ${QUOTE_IT}`);
    if (VERBS.includes(first))
      throw usageError(`"${first}" is not a command of cst compose.`, `Leave it out. ${QUOTE_IT}`);
  }
  // A word processor or a chat turns `--max-cost` into `—max-cost`.
  const dashed = words.find((word) => /^[–—−]-?[a-z][a-z-]*(=|$)/.test(word));
  if (dashed && words.length > 1)
    throw usageError(
      `"${dashed}" starts with a dash that is not a hyphen.`,
      `Type the flag again. ${QUOTE_IT}`,
    );
  if (words.length > 1 && phrases.length === words.length)
    throw usageError(
      `There are ${words.length} tasks, and a run takes one.`,
      "For several, list them in a file and use --batch. For one, put it in one pair of quotes.",
    );
  if (words.length === 1 && orNothing(() => statSync(first).isFile()))
    throw usageError(`"${first}" is a file.`, "Give it with --task-file, or with --batch if it lists tasks.");
}
