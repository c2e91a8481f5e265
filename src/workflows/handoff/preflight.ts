import { existsSync } from "node:fs";
import { join } from "node:path";
import { checksInForce } from "../../ecosystems/detect.js";
import { lockedCopy } from "../../handoff/archive.js";
import { brief, LOCKED_TOPICS } from "../../handoff/brief.js";
import { SECTIONS } from "../../handoff/format/outline.js";
import { type Handoff, handoffProgress, pathsIn, readHandoff } from "../../handoff/read.js";
import { loadConfig } from "../../platform/config/load.js";
import type { Repository } from "../../platform/repository.js";
import { asExpected } from "../../text/errors.js";
import { clip, someOf } from "../../text/text.js";
import { currentBranch } from "./checkout.js";
import { handoffAllowing } from "./lock.js";
import { requireBug, requireRootCause } from "./save.js";

export type Operation = "suggest" | "save" | "debug" | "test" | "teardown" | "rotate";

/** Whether `operation` would be allowed now, and what looks wrong. Changes nothing. */
export async function preflight(repository: Repository, operation: Operation) {
  const { root } = repository;
  const handoff = readHandoff(root);
  let refusal: { code: string; message: string; hint: string } | null = null;
  try {
    if (operation !== "test") handoffAllowing(repository, operation);
    if (operation === "save") requireRootCause(handoff, "There is no root cause to lock.");
    if (operation === "suggest" || operation === "debug") requireBug(handoff);
  } catch (error) {
    const { code, message, hint } = asExpected(error);
    refusal = { code, message, hint };
  }
  const warnings = await concerns(repository, handoff, operation);
  const needsChecks = ["debug", "test", "rotate"].includes(operation);
  if (needsChecks && checksInForce(root, loadConfig(root)).checks.length === 0)
    warnings.push(
      'No check is set or detected. Name one with --check, or under "checks" in .cst/config.json.',
    );
  return { ok: refusal === null, operation, ...handoffProgress(handoff), refusal, warnings };
}

/** What a person would want to know before `operation`, though it stops nothing. */
export async function concerns(repository: Repository, handoff: Handoff, operation: Operation) {
  const { root, status, sections, fields } = handoff;
  if (status === "no-handoff" || status === "unknown") return [];
  const branch = await currentBranch(root);
  const locked = lockedCopy(repository, handoff);
  const fixing = operation === "debug" || operation === "test";
  const warnings = [
    fields.branch &&
      fields.branch !== branch &&
      `The handoff was started on ${fields.branch}, and you are on ${branch}.`,
    fixing && !sections.rootCause && "The handoff has no root cause.",
    fixing &&
      locked &&
      brief(locked, LOCKED_TOPICS) !== brief(handoff, LOCKED_TOPICS) &&
      "The root cause or scope was edited after the last save.",
    operation === "debug" &&
      !sections.files &&
      'With no "Files in play", the fix may change any file that is not protected.',
  ];
  for (const section of fixing || operation === "save" ? (["files", "mustNotTouch"] as const) : []) {
    const { paths, prose } = pathsIn(root, sections[section]);
    const missing = paths.filter((path) => !path.includes("*") && !existsSync(join(root, path)));
    const { title } = SECTIONS[section];
    const lines = prose.map((line) => `"${clip(line, 60)}"`);
    warnings.push(
      missing.length > 0 && `"${title}" names what is not there yet: ${someOf(missing)}.`,
      prose.length > 0 && `"${title}" has lines with no path, which cst cannot enforce: ${someOf(lines, 3)}.`,
    );
  }
  return warnings.flatMap((warning) => warning || []);
}
