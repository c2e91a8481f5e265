import type { StartRequest } from "../../engine/setup/new-run.js";
import { digest } from "../../platform/digest.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { CstError } from "../../text/errors.js";
import { didYouMean } from "../../text/suggest.js";
import { firstLine, formatCount, slugify } from "../../text/text.js";
import { isAllTicked, markdownEntries } from "./markdown.js";
import { yamlEntries } from "./yaml.js";

const MAX_TASKS = 1000;

/** What the command line says for every task. */
export type BatchOptions = Omit<StartRequest, "task" | "base"> & { base?: string };

export interface Task {
  name: string;
  /** Stands for the work that is asked for: a run with this key is this task's, on any machine. */
  key: string;
  needs: Task[];
  entry: TaskEntry;
}

/** A batch file's tasks, in its order. Refuses a repeated task, an unknown name and a cycle. */
export function parseTasks(text: string, file: string, common: BatchOptions): Task[] {
  const isYaml = /\.(ya?ml|json)$/i.test(file) || (!/\.(md|markdown)$/i.test(file) && looksLikeYaml(text));
  const entries = isYaml ? yamlEntries(text, file) : markdownEntries(text, file);
  // A list with every box ticked is simply finished.
  if (entries.length === 0 && (isYaml || !isAllTicked(text))) {
    throw new CstError(
      "batch-empty",
      `${file} holds no task.`,
      'Write one "- [ ] task" item for each, not indented, or YAML with a list of "name", "task" and "needs".',
    );
  }
  if (entries.length > MAX_TASKS) {
    throw new CstError(
      "too-large",
      `${file} has ${formatCount(entries.length)} tasks; the limit is ${formatCount(MAX_TASKS)}.`,
      "Split it into several files.",
    );
  }
  return link(entries, common);
}

/** The request that starts a task, but for its base. */
export function requestFor({ name, key, entry }: Task, common: BatchOptions): StartRequest {
  const slug = slugify(name, 40) || `task-${key.slice(0, 6)}`;
  return {
    ...common,
    ...(entry.composition && { composition: entry.composition, role: undefined, idea: undefined }),
    task: entry.task,
    issue: entry.issue,
    checks: entry.checks ?? common.checks,
    model: entry.model ?? common.model,
    // The command line's cost and time limits are the batch's.
    limits: { ...common.limits, maxCost: entry.maxCost, maxTimeMs: undefined },
    name: common.name ? `${slugify(common.name, 19)}-${slug}` : slug,
    batchTask: key,
  };
}

function looksLikeYaml(text: string): boolean {
  return /^(tasks:|- +(name|task|issue):)/m.test(text);
}

function link(entries: TaskEntry[], common: BatchOptions): Task[] {
  const byName = new Map<string, Task>();
  for (const entry of entries) {
    const name = entry.name ?? nameFor(entry);
    if (byName.has(name.toLowerCase())) {
      throw entry.name
        ? entry.problem(`two tasks are named "${name}"`, "Rename one of them.")
        : entry.problem("this task is there twice", "Remove one, or say how they differ.");
    }
    byName.set(name.toLowerCase(), { name, key: "", needs: [], entry });
  }
  const tasks = [...byName.values()];
  const named = (name: string, { entry }: Task) => {
    const task = byName.get(name.toLowerCase());
    if (task) return task;
    const names = tasks.map((each) => each.name);
    throw entry.problem(
      `no task is named "${name}"`,
      `${didYouMean(name, names)}"needs" takes a list of this file's names, such as [a, b].`,
    );
  };
  const path: Task[] = [];
  const assignKey = (task: Task): string => {
    if (task.key) return task.key;
    if (path.includes(task)) {
      const cycle = [...path.slice(path.indexOf(task)), task].map(({ name }) => name);
      throw task.entry.problem(
        `the tasks need each other in a cycle: ${cycle.join(" → ")}`,
        "Remove one of these needs.",
      );
    }
    path.push(task);
    task.needs = [...new Set(task.entry.needs.map((name) => named(name, task)))];
    const { name, task: text, issue, checks, composition, role, idea, base } = requestFor(task, common);
    const terms = [wording(text), issue, checks, composition, role, idea, base];
    const asked = [task.entry.name && name, common.name, ...terms];
    task.key = keyOf([asked, task.needs.map(assignKey).sort()]);
    path.pop();
    return task.key;
  };
  tasks.forEach(assignKey);
  return tasks;
}

/** From the task's own words, so that moving it in the file changes nothing. */
function nameFor({ task, issue }: TaskEntry): string {
  const words = issue ? `issue ${/\d+(?=\D*$)/.exec(issue) ?? ""}` : redactSecrets(firstLine(task));
  return `${slugify(words, 30) || "task"}-${keyOf([wording(task), issue]).slice(0, 8)}`;
}

/** A task's text without what a formatter changes: wrapping, indentation and the style of bullets. */
function wording(text: string): string {
  return text.replace(/^[ \t]*[*+](?= )/gm, "-").replace(/\s+/g, " ");
}

function keyOf(value: unknown): string {
  // Saved again by another editor, a finished task must not look new and be paid for twice.
  const text = JSON.stringify(value).normalize().replaceAll("\u00a0", " ");
  return digest(text, 32);
}

/** A task as a batch file gives it. */
export interface TaskEntry {
  name?: string;
  task: string;
  issue?: string;
  needs: string[];
  checks?: string[];
  composition?: string;
  model?: string;
  maxCost?: number;
  /** An error that names the task's line. */
  problem(message: string, hint?: string): CstError;
}
