import * as z from "zod";
import {
  blocking,
  describeFinding,
  reviewSchema,
  roleReportSchema,
  settleReview,
} from "../../../evidence/answers.js";
import { documentPath, WORK_FOLDER } from "../../../platform/paths.js";
import { readText } from "../../../platform/read-text.js";
import { halt } from "../../../runs/halt.js";
import { asksForChanges } from "../../../runs/note.js";
import type { StepProgress } from "../../../runs/schema.js";
import { bullets, sections } from "../../../text/markdown.js";
import { clip, plural } from "../../../text/text.js";
import type { ActiveRun } from "../../active-run.js";
import { askAgent, passOnQuestion } from "../../agent/ask.js";
import type { Assignment } from "../../agent/assignment.js";
import { converse } from "../../agent/converse.js";
import { modelFor } from "../../agent/model.js";
import { roleIn, writesCode } from "../../plan/roles.js";
import { planningSections } from "../../work/documents.js";
import { type Placed, type PreviewContext, progressOf, type StepPreview, type StepResult } from "../kind.js";
import { previewText, textFor } from "../placeholders.js";
import type { RoleStep } from "./kind.js";

export async function runStep(run: ActiveRun, step: Placed<RoleStep>): Promise<StepResult> {
  const { state, plan } = run;
  const { index } = step;
  const progress = () => progressOf(state, step);
  const planned = roleIn(plan, step.role);
  const written = planned.document && readText(documentPath(state.sandbox.worktree, planned.document));
  const role = written ? { ...planned, prompt: written } : planned;
  const attended = run.attended && step.interactive;
  const model = modelFor(plan, role, state.model ?? step.model);

  for (;;) {
    if (asksForChanges(state)) run.stage({ type: "note-taken", index });
    // A run that was killed after the role's report goes on from that report.
    if (!progress().unhandled) {
      const { notes = [] } = progress();
      const documents = planningSections(run.snapshotPath(`step-${index}`));
      const prompt = textFor(run, step.prompt ?? "");
      const message = roleMessage({ plan, state, attended }, step, prompt, documents, notes);
      const assignment = { key: `step ${index}: ${notes.length}`, step, role, model, message };
      run.emit("step", `${role.name} (${model})`);
      if (attended) await converse(run, assignment);
      else {
        const fields = await (step.givesVerdict ? askForVerdict : askForReport)(run, assignment, step);
        run.emit("say", fields.summary);
        run.record({ type: "step-updated", index, fields });
      }
    }
    if (progress().unhandled !== "question") break;
    await passOnQuestion(run, role.name, progress().summary ?? "");
  }
  const { summary = "", answer, from, unhandled } = progress();
  const findings = step.givesVerdict && !attended ? [answer?.findings ?? []].flat() : [];
  if (findings.length > 0) {
    run.emit("fail", [`review: ${plural(findings.length, "open finding")}`, ...findings].join("\n"));
    throw halt("failed", "not-approved", `The review has ${plural(findings.length, "open finding")}.`);
  }
  if (!writesCode(role)) return "done";
  await run.commit([state.title, summary].filter(Boolean).join("\n\n"));
  if (attended || unhandled === "report" || state.head !== from || step.produces.length > 0) return "done";
  throw halt(
    "failed",
    "no-change",
    `The ${role.name} changed nothing and did not report its work as done. It said: ${clip(summary, 300)}`,
  );
}

export function preview(step: RoleStep, context: PreviewContext): StepPreview {
  const { plan, state } = context;
  const model = modelFor(plan, roleIn(plan, step.role), state.model ?? step.model);
  const attended = context.attended && step.interactive;
  const message = roleMessage({ plan, state, attended }, step, previewText(context, step.prompt ?? ""));
  return { calls: [{ role: step.role, model, message }] };
}

type Turn = Pick<StepProgress, "answer" | "unhandled"> & { summary: string };

async function askForReport(run: ActiveRun, assignment: Assignment, step: RoleStep): Promise<Turn> {
  const answerSchema = z.object({ ...extraFields(step), ...roleReportSchema.shape });
  const { answer, text } = await askAgent(run, { ...assignment, answerSchema });
  if (!answer) return { summary: text, answer: {} };
  const { status, summary, ...fields } = answer;
  return { summary, answer: fields, unhandled: status === "done" ? "report" : "question" };
}

async function askForVerdict(run: ActiveRun, assignment: Assignment, step: RoleStep): Promise<Turn> {
  const answerSchema = z.object({ ...extraFields(step), ...reviewSchema.shape });
  // Whatever its file says, a reviewer cannot write.
  const role = { ...assignment.role, access: "read" as const };
  const review = settleReview((await askAgent(run, { ...assignment, role, answerSchema })).answer);
  if (!review) throw halt("failed", "review-unusable", "The reviewer neither approved nor named a finding.");
  const { summary, ...fields } = review;
  const findings = blocking(review).map(describeFinding);
  return { summary, answer: { ...fields, findings }, unhandled: "report" };
}

function roleMessage(
  { plan, state, attended }: PreviewContext,
  step: RoleStep,
  prompt: string,
  documents: Record<string, string | undefined> = {},
  notes: readonly string[] = [],
): string {
  const ending = attended
    ? "The user is at the terminal. When your part is finished, say so and tell them to type /exit."
    : "Nobody is there to ask. Where you would ask, take the likeliest answer and record it as an assumption. Report `blocked`, with one exact question, only if a wrong guess would waste the work.";
  return sections({
    Task: plan.task,
    Skills: plan.skills.text,
    ...documents,
    Checks: writesCode(roleIn(plan, step.role)) && bullets(plan.checks.map((command) => `\`${command}\``)),
    "Do not change": bullets(plan.config.protect),
    "This step": [
      prompt,
      state.head !== state.base.commit &&
        `The branch already holds work since ${state.base.commit.slice(0, 12)}.`,
      step.produces.length > 0 &&
        `You must write: ${step.produces.map((name) => `${WORK_FOLDER}/${name}`).join(", ")}.`,
      ending,
    ]
      .filter(Boolean)
      .join("\n\n"),
    "Earlier in this step": bullets(notes),
  });
}

function extraFields(step: RoleStep): object {
  const fields = Object.entries(step.answer ?? {}).map(([name, what]) => [
    name,
    (typeof what === "string" ? z.string().describe(what) : z.array(z.string()).describe(what[0])).optional(),
  ]);
  return Object.fromEntries(fields);
}
