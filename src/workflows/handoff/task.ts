import { existsSync } from "node:fs";
import { join } from "node:path";
import { brief, LOCKED_TOPICS, PROGRESS_TOPICS } from "../../handoff/brief.js";
import { everythingBut, patternFor } from "../../handoff/format/paths.js";
import type { HandoffContent } from "../../handoff/format/read.js";
import { pathsIn } from "../../handoff/read.js";
import type { Config } from "../../platform/config/schema.js";
import { TEST_PATTERNS } from "../../verify/file-patterns.js";

const HISTORY_HEADING = "\n\n# Earlier attempts and notes\n\n";

/** "Must not touch", as .gitignore patterns. None of them is a negation. */
export function mustNotTouchPatterns(root: string, { sections }: HandoffContent): string[] {
  const { paths, prose } = pathsIn(root, sections.mustNotTouch);
  // A bare "Makefile" is known as a path only while it exists, and deleting it must count too.
  const bare = prose.flatMap((line) => /^[\w-]+(?=$|\s[—–(-]|:)/.exec(line) ?? []);
  // People name a deep folder by its end, as in "payments/".
  const isPartial = (path: string) =>
    path.includes("/") && !path.startsWith("*") && !existsSync(join(root, path));
  return [...paths, ...bare].map((path) => `${isPartial(path) ? "**" : ""}${patternFor(path)}`);
}

/** All that a fix may not change, as .gitignore patterns. With no "Files in play", only "Must not touch" binds it. */
export function outOfScope(root: string, handoff: HandoffContent, config: Config): string[] {
  const files = pathsIn(root, handoff.sections.files).paths.map(patternFor);
  const always = [...TEST_PATTERNS, ...config.testFiles, ...config.handoff.alwaysInScope];
  const allowed = [...files, ...always.filter((pattern) => !pattern.startsWith("!"))];
  return [...(files.length > 0 ? everythingBut(allowed) : []), ...mustNotTouchPatterns(root, handoff)];
}

/** The task for whoever makes the fix. What changes from one attempt to the next comes last. */
export function debugTask(root: string, handoff: HandoffContent, config: Config): string {
  const also = ["tests", ...config.handoff.alwaysInScope].join(", ");
  const rule =
    pathsIn(root, handoff.sections.files).paths.length > 0 &&
    `cst refuses any change outside "Files in play", apart from ${also}.`;
  const ask =
    "If the root cause proves wrong, or the scope is too narrow, stop and report that you are blocked.";
  return withHistory(`${brief(handoff, LOCKED_TOPICS)}\n\n${[rule, ask].filter(Boolean).join(" ")}`, handoff);
}

export function diagnosisTask(handoff: HandoffContent): string {
  return withHistory(brief(handoff, LOCKED_TOPICS), handoff);
}

export function withoutHistory(task: string): string {
  return task.split(HISTORY_HEADING)[0] ?? "";
}

function withHistory(terms: string, handoff: HandoffContent): string {
  return [terms, brief(handoff, PROGRESS_TOPICS)].filter(Boolean).join(HISTORY_HEADING);
}
