import * as z from "zod";
import { roleReportSchema } from "../../evidence/answers.js";
import { documentPath, WORK_FOLDER } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import { halt } from "../../runs/halt.js";
import { attributedNote } from "../../runs/note.js";
import type { Run } from "../../runs/schema.js";
import { bullets, sections } from "../../text/markdown.js";
import { clip } from "../../text/text.js";
import type { ActiveRun } from "../active-run.js";
import { askAgent } from "../agent/ask.js";
import { converse } from "../agent/converse.js";
import { modelFor } from "../agent/model.js";
import { planningSections } from "../documents.js";
import type { StepOf } from "../plan/composition/step.js";
import { type Plan, roleIn } from "../plan/plan.js";
import { writesCode } from "../plan/roles.js";
import type { Current } from "./current.js";
import { textFor } from "./placeholders.js";
import { passOnQuestion } from "./question.js";

/** One role's turn: a conversation at the terminal, or unattended work that ends in a report. */
export async function roleStep(run: ActiveRun, step: Current<"role">): Promise<void> {
  const { state, plan } = run;
  const { progress } = step;
  const planned = roleIn(plan, step.role);
  const written = planned.document && readText(documentPath(state.sandbox.worktree, planned.document));
  const role = written ? { ...planned, prompt: written } : planned;
  const attended = isAttended(step, run.attended);
  const model = modelFor(plan, role, state.model ?? step.model);

  let reported = true;
  for (;;) {
    if (state.note)
      progress.notes = [
        ...(progress.notes ?? []),
        [progress.summary && `You said: ${progress.summary}`, attributedNote(state.note, "The user says")]
          .filter(Boolean)
          .join("\n"),
      ];
    state.note = undefined;
    const message = roleMessage(plan, state, step, {
      attended,
      prompt: textFor(run, step.prompt ?? ""),
      documents: planningSections(run.snapshotPath(`step-${step.index}`)),
      notes: progress.notes,
    });
    const assignment = {
      key: `step ${step.index}: ${progress.notes?.length ?? 0}`,
      step,
      role,
      model,
      message,
    };
    run.emit("step", `${role.name} (${model})`);
    if (attended) {
      await converse(run, assignment);
      break;
    }
    const { answer, text } = await askAgent(run, { ...assignment, answerSchema: answerSchema(step) });
    reported = answer !== undefined;
    const { status = "done", summary = text, ...fields } = answer ?? {};
    Object.assign(progress, { summary, answer: fields });
    run.emit("say", summary);
    run.save();
    if (status === "done") break;
    await passOnQuestion(run, role.name, summary);
  }
  if (!writesCode(role)) return;
  await run.commit([state.title, progress.summary].filter(Boolean).join("\n\n"));
  if (!reported && state.head === progress.from && step.produces.length === 0)
    throw halt(
      "failed",
      "no-change",
      `The ${role.name} changed nothing and did not report its work as done. It said: ${clip(progress.summary ?? "", 300)}`,
    );
}

export function isAttended(step: StepOf<"role">, personPresent: boolean): boolean {
  return personPresent && step.interactive && !step.answer;
}

interface MessageParts {
  attended: boolean;
  prompt: string;
  documents?: Record<string, string | undefined>;
  notes?: string[];
}

export function roleMessage(
  plan: Plan,
  state: Run,
  step: StepOf<"role">,
  { attended, prompt, documents, notes = [] }: MessageParts,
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

function answerSchema(step: StepOf<"role">) {
  const fields = Object.entries(step.answer ?? {}).map(([name, what]) => [
    name,
    (typeof what === "string" ? z.string().describe(what) : z.array(z.string()).describe(what[0])).optional(),
  ]);
  return z.object({ ...(Object.fromEntries(fields) as object), ...roleReportSchema.shape });
}
