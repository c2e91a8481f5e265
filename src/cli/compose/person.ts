import type { Frontend, Person } from "../../engine/frontend.js";
import { describeTestChange } from "../../evidence/gates/test-changes.js";
import { runOnTerminal } from "../../platform/terminal.js";
import { bullets } from "../../text/markdown.js";
import { asParagraphs } from "../../text/text.js";
import { printable } from "../style.js";
import { askLine } from "./ask-line.js";
import type { View } from "./event-line.js";
import { runInPane } from "./pane.js";
import { publishQuestion, renderDraft } from "./pr-preview.js";
import { type AskLine, chooseRound, chooseStep, keys } from "./stepper.js";

const BELL = "\x07";
const COUNTDOWN_SECONDS = 10;
/**
 * Any other reply is sent to the model as a request for changes, which costs money. So a lone key, likely meant for
 * another menu, counts as "not now".
 */
const YES = /^(y|yes|ok|okay|approved?|lgtm)[.!]?$/i;
const NO = /^no?$/i;
const NOT_NOW = /^([a-z?]|no|quit|stop|later)$/i;

/** The front end for someone at the terminal. */
export function atTerminal(view: View, onInterrupt: () => void): Pick<Frontend, "onEvent" | "person"> {
  let sessionHasTerminal = false;
  let sessionInPane = false;
  let lastStep: number | undefined;
  const asker =
    (signal: AbortSignal): AskLine =>
    (text, countdown) => {
      view.pause();
      process.stderr.write(`${text}\n`);
      return askLine(signal, onInterrupt, countdown ? COUNTDOWN_SECONDS : undefined);
    };
  /** An Enter that was typed while the run worked must not decide anything. */
  const askUntilAnswered = async (text: string, menu: string, signal: AbortSignal) => {
    let answer = await asker(signal)(`${BELL}\n${printable(text)}\n${menu}`, false);
    while (answer === "") answer = await asker(signal)(menu, false);
    return answer;
  };
  const decide = async (text: string, menu: string, signal: AbortSignal) => {
    const answer = (await askUntilAnswered(text, menu, signal)) ?? "no";
    return YES.test(answer) || (!NOT_NOW.test(answer) && answer);
  };

  const person: Person = {
    async beforeStep(run, index, signal) {
      const choice = await chooseStep(asker(signal), run, index, lastStep !== undefined && index > lastStep);
      lastStep = choice === "next" ? index : undefined;
      return choice;
    },
    betweenRounds: (choices, signal) => chooseRound(asker(signal), choices),
    async acceptTestChanges(changes, reason, signal) {
      const text = `Existing tests were changed:\n${bullets(changes.map(describeTestChange))}${reason ? `\nThe developer says: ${reason}` : ""}`;
      return (await decide(text, keys({ y: "accept these changes", n: "decide later" }), signal)) === true;
    },
    answer: (question, signal) =>
      askUntilAnswered(question, `Type your answer, or ${keys({ "Ctrl-D": "to answer later" })}`, signal),
    approve: (question, documents, signal) =>
      decide(
        asParagraphs([documents, question]),
        `${keys({ y: "approve", n: "decide later" })}, or type what to change`,
        signal,
      ),
    async allowNeeds(needs, signal) {
      const text = `${needs}\nIf you allow it, tests that the agent writes have it too. Your answer is remembered for this repository.`;
      const menu = keys({ y: "allow", n: "go on without", "Ctrl-D": "stop" });
      let answer = await askUntilAnswered(text, menu, signal);
      while (answer !== undefined && !YES.test(answer) && !NO.test(answer))
        answer = await asker(signal)(menu, false);
      return answer === undefined ? undefined : YES.test(answer);
    },
    confirmPullRequest: async (draft, signal) =>
      (await decide(renderDraft(draft), keys({ y: publishQuestion(draft), n: "push nothing" }), signal)) ===
      true,
    async lendTerminal(session, signal) {
      view.pause();
      const pane = await runInPane(session, signal);
      if (pane) {
        process.stderr.write(
          `  The ${printable(session.title)} is in the side pane. Type /exit there to go on.\n`,
        );
        view.resume();
        sessionInPane = true;
        return pane.exitCode.finally(() => {
          sessionInPane = false;
        });
      }
      sessionHasTerminal = true;
      return runOnTerminal(session, signal).finally(() => {
        sessionHasTerminal = false;
      });
    },
  };
  return {
    person,
    onEvent(event, run) {
      // Beside a pane, the status line has no room for a tool call.
      if (!sessionHasTerminal)
        view.show(sessionInPane && event.type === "tool" ? { ...event, type: "info" } : event, run);
    },
  };
}
