import { nextTier } from "../../core/route.js";
import { roleReportSchema } from "../../evidence/answers.js";
import { rowsOf } from "../../evidence/verdict.js";
import { evidenceOf } from "../../runs/evidence.js";
import type { Round } from "../../runs/schema.js";
import type { ActiveRun } from "../active-run.js";
import { askAgent } from "../agent/ask.js";
import { chosenModel, modelFor } from "../agent/model.js";
import { type Role, roleIn } from "../plan/roles.js";
import { planningSections } from "../work/documents.js";
import { developerMessage, followUpMessage } from "./developer-message.js";
import { type RoundsStep, roundOf } from "./round.js";
import { otherRoundsOfStep } from "./stall.js";

const FAILURES_BEFORE_ESCALATION = 2;

export async function develop(run: ActiveRun, step: RoundsStep, number: number): Promise<void> {
  const { plan, state } = run;
  // A message given while this round was paused belongs to it.
  if (state.note) run.stage({ type: "round-updated", number, fields: { note: state.note } });
  const round = roundOf(state, number);
  const documents = planningSections(run.snapshotPath(`step-${step.index}`));
  const message = developerMessage(plan, state, round, documents);
  const report = await askDeveloper(run, step, round, "develop", message);
  run.record({ type: "round-reported", number, report });
}

/** Asks the developer to undo its changes to tests, or to say why the task needs them. */
export async function justify(run: ActiveRun, step: RoundsStep, round: Round): Promise<void> {
  const message = followUpMessage(run.plan, run.state, round, evidenceOf(round));
  const { summary } = await askDeveloper(run, step, round, "explain changed tests", message);
  run.record({ type: "round-updated", number: round.number, fields: { justification: summary } });
}

/** Tells the developer of edits that no commit holds, once for each file. Gives whether there were any. */
export async function tellOfLeftOut(run: ActiveRun, step: RoundsStep, round: Round): Promise<boolean> {
  const { plan, state } = run;
  const told = new Set(state.rounds.flatMap(({ toldOf = [] }) => toldOf));
  const { number } = round;
  const leftOut = state.leftOut?.filter(({ file }) => !told.has(file)) ?? [];
  if (leftOut.length === 0) return false;
  for (const { text } of rowsOf({ leftOut }, "run")) run.emit("warn", text, number);
  const message = followUpMessage(plan, state, round, { leftOut });
  await askDeveloper(run, step, round, "see to uncommitted edits", message);
  run.record({ type: "round-updated", number, fields: { toldOf: leftOut.map(({ file }) => file) } });
  return true;
}

async function askDeveloper(
  run: ActiveRun,
  step: RoundsStep,
  round: Round,
  activity: string,
  message: string,
) {
  const role = roleIn(run.plan, step.developer);
  const model = developerModel(run, step, round, role);
  run.emit("step", `${activity} (${model})`, round.number);
  const { answer, text } = await askAgent(run, {
    key: `round ${round.number}: ${activity}`,
    step,
    round: round.number,
    role,
    model,
    message,
    answerSchema: roleReportSchema,
  });
  // The report is only a claim, so a missing one need not stop the work from being checked.
  const report = answer ?? { status: "done" as const, summary: text };
  if (report.summary) run.emit("say", report.summary, round.number);
  return report;
}

/** The routed model, or the next one up once it has failed twice. A model that the user chose stands. */
function developerModel(run: ActiveRun, step: RoundsStep, round: Round, role: Role): string {
  const { plan, state } = run;
  const given = state.model ?? step.model;
  const model = modelFor(plan, role, given);
  const failures = otherRoundsOfStep(state, round).filter(
    ({ author, verification, result }) => author === "agent" && verification && result !== "approved",
  ).length;
  const stronger =
    failures >= FAILURES_BEFORE_ESCALATION && !chosenModel(plan, role, given) && nextTier(model);
  if (!stronger) return model;
  if (!state.calls.some((call) => call.role === role.name && call.model === stronger))
    run.emit(
      "info",
      `${failures} rounds failed, so the developer moves up from ${model} to ${stronger}.`,
      round.number,
    );
  return stronger;
}
