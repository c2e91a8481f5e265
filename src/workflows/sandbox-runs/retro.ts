import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { StartRequest } from "../../engine/setup/new-run.js";
import { describeRow, standsAgainst } from "../../evidence/gate.js";
import { rowsOf } from "../../evidence/verdict.js";
import { writeDocument } from "../../platform/documents.js";
import { documentPath } from "../../platform/paths.js";
import type { Repository } from "../../platform/repository.js";
import { evidenceOf } from "../../runs/evidence.js";
import type { Round, Run } from "../../runs/schema.js";
import type { Sandbox } from "../../sandbox/record.js";
import { writeSkill } from "../../skills/write.js";
import { bullets, code, sections } from "../../text/markdown.js";
import { clip, firstLine } from "../../text/text.js";
import { currentReceipts } from "../sandboxes/current-receipts.js";
import { historyOf } from "./requests.js";

const DOCUMENT = "retro-learnings.md";

export interface RetroLesson {
  title: string;
  body: string;
}

/** The run that draws a sandbox's lessons; undefined when nothing went wrong there. */
export function retroRequest(repository: Repository, sandbox: Sandbox): StartRequest | undefined {
  const { runs, task = "" } = historyOf(repository, sandbox);
  const setbacks = runs
    .toReversed()
    .flatMap(({ rounds }) => rounds.map(setbacksOf))
    .filter(Boolean);
  if (setbacks.length === 0) return undefined;
  const rounds = Object.fromEntries(setbacks.map((text, index) => [`Setback ${index + 1}`, text]));
  return {
    composition: "retro",
    sandbox,
    subject: `Lessons from ${sandbox.name}`,
    task: sections({ "The work was": clip(task, 8000), ...rounds }, 2),
  };
}

/** Writes the lessons down. They become skills only if the work that taught them is verified. */
export async function keepLessons(repository: Repository, sandbox: Sandbox, retro: Run) {
  const lessons = [retro.steps[0]?.answer?.lessons ?? []]
    .flat()
    .filter((text) => text.trim())
    .map(toLesson);
  const checked = historyOf(repository, sandbox).runs.filter(({ rounds }) => rounds.length > 0);
  const [receipt] = await currentReceipts(repository, checked.slice(0, 1));
  const verified = receipt?.outcome === "verified";
  if (lessons.length > 0) writeDocument(sandbox.worktree, DOCUMENT, `# Lessons\n\n${render(lessons)}`);
  const asSkill = (lesson: RetroLesson) =>
    writeSkill({ root: repository.root, scope: "repository", ...lesson, source: receipt?.run }).path;
  const document = lessons.length > 0 ? documentPath(sandbox.worktree, DOCUMENT) : null;
  return { lessons, document, writtenSkills: verified ? lessons.map(asSkill) : [] };
}

export function appendToGuidance({ root }: Repository, lessons: RetroLesson[]): void {
  appendFileSync(join(root, "CLAUDE.md"), `\n${render(lessons)}`);
}

/** What stood against the round, accepted since or not, and a model's remarks on it. */
function setbacksOf(round: Round): string {
  return bullets(
    rowsOf(evidenceOf(round), "run")
      .filter((row) => standsAgainst(row) || (row.byModel && row.level === "note"))
      .map((row) =>
        row.output ? `${code(row.text)} failed:\n${clip(row.output, 2000)}` : describeRow(row, code),
      ),
  );
}

function toLesson(text: string): RetroLesson {
  const line = firstLine(text);
  return {
    title: clip(line.replace(/^#+\s*/, ""), 100),
    body: text.trim().slice(line.length).trim() || line,
  };
}

function render(lessons: RetroLesson[]): string {
  return lessons.map(({ title, body }) => `## ${title}\n\n${body}\n`).join("\n");
}
