import { existsSync } from "node:fs";
import { documentPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import { halt } from "../../runs/halt.js";
import { sections } from "../../text/markdown.js";
import type { ActiveRun } from "../active-run.js";
import type { Current } from "./current.js";
import { textFor } from "./placeholders.js";

/** Waits for a person's yes. A request for changes sends the run back to the last role before it. */
export async function approveStep(run: ActiveRun, step: Current<"approve">): Promise<"back" | undefined> {
  const { state } = run;
  if (step.progress.approved) return undefined;
  if (state.note) return "back";
  const question = textFor(run, step.question);
  const paths = step.show.map((name) => documentPath(state.sandbox.worktree, name));
  for (const path of paths.filter((each) => !existsSync(each)))
    run.emit("warn", `The step "${step.name}" is to show ${path}, which no step has written.`);
  const documents = sections(Object.fromEntries(paths.map((path) => [path, readText(path)])));
  const answer = await run.ask(question, (person, signal) => person.approve(question, documents, signal));
  if (answer === true) return undefined;
  if (answer) {
    state.note = answer;
    return "back";
  }
  throw halt("blocked", "approval", `Waiting for your approval: ${question}`, {
    hint: [
      ...paths.map((path) => `Read ${path}`),
      `To ask for changes: cst compose resume ${state.id} --message "<what to change>"`,
    ].join("\n"),
  });
}
