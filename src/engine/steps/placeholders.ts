import { writeScratch } from "../../platform/files.js";
import { documentPath } from "../../platform/paths.js";
import type { Run } from "../../runs/schema.js";
import { fillCommand, fillText, placeholdersIn } from "../../text/template.js";
import type { ActiveRun } from "../active-run.js";
import type { Plan } from "../plan/plan.js";
import { GIVEN_ROLE, type PreviewContext } from "./kind.js";

export const PLACEHOLDERS = [
  "task",
  "task_file",
  "title",
  "run",
  "branch",
  "worktree",
  "work",
  "base",
  "base_commit",
  "role",
] as const;
type Placeholder = (typeof PLACEHOLDERS)[number];

function placeholderValues(plan: Plan, state: Run, taskFile: string): Record<Placeholder, string> {
  const { branch, worktree } = state.sandbox;
  return {
    task: plan.task,
    task_file: taskFile,
    title: state.title,
    run: state.id,
    branch,
    worktree,
    work: documentPath(worktree, ""),
    base: state.base.ref,
    base_commit: state.base.commit,
    role: plan.roles[GIVEN_ROLE]?.name ?? "",
  };
}

export function textFor(run: ActiveRun, template: string): string {
  return fillText(template, valuesFor(run, template));
}

export function previewText({ plan, state }: PreviewContext, template: string): string {
  return fillText(template, placeholderValues(plan, state, "<task file>"));
}

export function commandFor(run: ActiveRun, template: string): string {
  const values = valuesFor(run, template);
  return fillCommand(template, { ...values, task: { file: values.task_file } });
}

function valuesFor(run: ActiveRun, template: string) {
  const taskFile = run.path("task.md");
  if (placeholdersIn(template).some((name) => name.startsWith("task"))) writeScratch(taskFile, run.plan.task);
  return placeholderValues(run.plan, run.state, taskFile);
}
