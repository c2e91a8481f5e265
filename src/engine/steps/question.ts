import { halt } from "../../runs/halt.js";
import type { ActiveRun } from "../active-run.js";

/** Leaves the person's answer as the run's note, or ends the run blocked. */
export async function passOnQuestion(run: ActiveRun, role: string, question: string): Promise<void> {
  run.state.note = await run.ask(question, (person, signal) => person.answer(question, signal));
  if (!run.state.note) throw halt("blocked", "question", `The ${role} needs you: ${question}`);
}
