import { existsSync } from "node:fs";
import { documentPath } from "../../../platform/paths.js";
import { readText } from "../../../platform/read-text.js";
import { halt } from "../../../runs/halt.js";
import { asksForChanges } from "../../../runs/note.js";
import { sections } from "../../../text/markdown.js";
import type { ActiveRun } from "../../active-run.js";
import { type Placed, progressOf, type StepResult } from "../kind.js";
import { textFor } from "../placeholders.js";
import type { ApproveStep } from "./kind.js";

export async function runStep(run: ActiveRun, step: Placed<ApproveStep>): Promise<StepResult> {
  const { state } = run;
  if (progressOf(state, step).approved) return "done";
  if (asksForChanges(state)) return "back";
  const question = textFor(run, step.question);
  const paths = step.show.map((name) => documentPath(state.sandbox.worktree, name));
  for (const path of paths.filter((each) => !existsSync(each)))
    run.emit("warn", `The step "${step.name}" is to show ${path}, which no step has written.`);
  const documents = sections(Object.fromEntries(paths.map((path) => [path, readText(path)])));
  const answer = await run.ask(question, (person, signal) => person.approve(question, documents, signal));
  if (answer === true) return "done";
  if (answer) {
    run.stage({ type: "note-left", text: answer });
    return "back";
  }
  throw halt("blocked", "approval", `Waiting for your approval: ${question}`, {
    hint: [
      ...paths.map((path) => `Read ${path}`),
      `To ask for changes: cst compose resume ${state.id} --message "<what to change>"`,
    ].join("\n"),
  });
}
