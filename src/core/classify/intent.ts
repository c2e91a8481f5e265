import type { Intent } from "../route.js";
import { type Ask, CHANGE, INNER_QUESTIONS, RULES, usesVerbAsNoun } from "./asks.js";
import { type AxisValue, anywhere, opening, quote } from "./cue.js";
import { type Sentence, type TaskText, withoutPreamble } from "./task-text.js";

/** When a task asks for several of these, the earliest counts: "find the leak and fix it" is a change. */
const ASKS: readonly { ask: Ask; intent: Intent; asksFor: string }[] = [
  { ask: "change", intent: "implement", asksFor: "a change" },
  { ask: "write", intent: "document", asksFor: "prose" },
  { ask: "judge", intent: "analyze", asksFor: "a diagnosis or a judgement" },
  { ask: "survey", intent: "explore", asksFor: "a trace or a survey" },
  { ask: "locate", intent: "explore", asksFor: "a look-up" },
  { ask: "explain", intent: "document", asksFor: "an explanation of one thing" },
];

const NEXT_CLAUSE = /(?:[,:] (?:and |then |but |so )*| (?:and|then|but) (?:then |also )?)/;
/** After "and", a verb starts a new request only with an object: "and fix it", but not "and build tools". */
const newChange = opening(`fix, implement, refactor, patch, resolve,
  ${CHANGE} (?:the|an?|this|these|that|our|my|all|every|each|its?|§|them|whatever|any|anything|one|tests?)`);
const relativeClause = opening(
  "which (?:is|was|are|\\w+[^s]s|i|we), who, where (?!is|are|do|can)\\w+, how it",
);
const surelyChange = opening("fix, implement, patch, \\w+ (?:it|them)");
const pointsBack = opening(`${CHANGE} (?:it|them|this|that)`);
const openQuestion = anywhere("how, where, should, whether, why, to");
const closingQuestion = opening(
  "why, what is, what could, any idea, how come, where, how (?:does|is|are), explain",
);
const closingRequest = opening(
  `investigate, diagnose, document, write up, explain, find out, tell me, review, survey,
  trace, map out, audit, compare, assess, evaluate, analyze, summarize, give me, (?:update|write) the (?:docs|readme)`,
);
const yesOrNo = opening("is, are, does(?! not), did, will, would, could, can(?! not), has, have, am");
const forbidsChanges =
  anywhere(`(?:dont|do not|without|before) (?:fix|chang|edit|modify|touch|implement|writ|mak)\\w*
  (?: (?:it|anything|any \\w+|code|changes))+(?! else| outside| in), no (?:code|changes|edits|fix) yet,
  no code changes, (?:dont|do not) (?:fix|implement)(?: yet)?$`);

export function findIntent(task: TaskText): AxisValue<Intent> & { ask: Ask } {
  const found = new Map<Ask, string>();
  for (const sentence of requestsOf(task)) addAsks(found, sentence);
  const forbidden = /dont|do not|without|before|\bno /.test(task.text) && forbidsChanges(task.text);
  if (forbidden) found.delete("change");
  if (forbidden && found.size === 0) found.set("judge", forbidden);
  for (const { ask, intent, asksFor } of ASKS) {
    const words = found.get(ask);
    if (words) return { ask, value: intent, reason: `${quote(words)} asks for ${asksFor}` };
  }
  const reason = task.error ? "a pasted error asks for a fix" : "with no question, a task asks for a change";
  return { ask: "change", value: "implement", reason };
}

/** An issue's title says what it wants. Its body is background, full of questions and steps to reproduce. */
function requestsOf({ sentences, long }: TaskText): Sentence[] {
  const [first, ...rest] = sentences;
  if (!long || !first) return sentences;
  const titled = ruleFor(first.text) !== undefined;
  const closing = rest
    .slice(-4)
    .filter(
      ({ text, question }) =>
        pointsBack(text) || (!titled && (question ? closingQuestion(text) : closingRequest(text))),
    );
  return [first, ...closing];
}

function ruleFor(clause: string, rules = RULES): [Ask, string] | undefined {
  if (usesVerbAsNoun(clause)) return undefined;
  for (const [ask, cue] of rules) {
    const words = cue(clause);
    if (words) return [ask, words];
  }
  return undefined;
}

function addAsks(found: Map<Ask, string>, { text, question }: Sentence): void {
  let first: Ask | undefined;
  for (const [position, part] of text.split(NEXT_CLAUSE).entries()) {
    // The opening request may run on past an "and".
    const clause = position === 0 ? text : withoutPreamble(part);
    if (position > 0 && relativeClause(clause)) continue;
    const [ask, words] = ruleFor(clause) ?? [];
    if (!ask || !words) continue;
    if (ask === "change") {
      // "The guide is wrong, fix it" is still about the guide.
      if (found.has("write") && (pointsBack(clause) || /^doc\w*[\]:]/.test(text))) continue;
      if (position > 0 && !newChange(clause)) continue;
      // In "how do we build and deploy the app", the second verb belongs to the question.
      const asked = first && !text.includes("then ") && openQuestion(text.slice(0, text.indexOf(clause)));
      if (asked && !surelyChange(clause)) continue;
    }
    first ??= ask;
    if (!found.has(ask)) found.set(ask, words);
  }
  if (found.size > 0) return;
  const doubt = yesOrNo(text) ?? (question ? "?" : undefined);
  const [ask, words] = ruleFor(text, INNER_QUESTIONS) ?? ["judge", doubt];
  if (words) found.set(ask, words);
}
