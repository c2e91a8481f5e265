import { resolve } from "node:path";
import type { ResumeRequest } from "../../engine/resume.js";
import { succeeded } from "../../evidence/outcome.js";
import { openRepository, type Repository } from "../../platform/repository.js";
import { findRun } from "../../runs/store.js";
import { resumeRun } from "../../workflows/runs.js";
import type { Context } from "../context.js";
import { watchAndShowReceipt } from "./attend.js";
import { detach, isDetached } from "./detach.js";
import { type RunFlags, runOptions } from "./run-flags.js";

interface Flags extends RunFlags, Pick<ResumeRequest, "message" | "approve" | "ignore" | "feedback"> {
  trust?: boolean;
}

export async function run(context: Context, query: string | undefined, flags: Flags) {
  if (flags.detach && !isDetached) return detach(context);
  const { message, approve, ignore, feedback } = flags;
  const request = { ...runOptions(flags), message: message?.trim() || undefined, approve, ignore, feedback };
  const repository = await openRepository(context.cwd);
  const name = query !== undefined && isFile(query) ? await load(repository, query, flags) : query;
  const { id } = findRun(repository, name, ({ ending, pullRequest }) =>
    feedback ? pullRequest !== undefined : !succeeded(ending?.outcome),
  );
  await watchAndShowReceipt(context, repository, (frontend) => resumeRun(repository, id, request, frontend));
}

/** Tells a saved run's file from a run's id, which has no dot, and no slash but that of `cst/`. */
function isFile(query: string): boolean {
  return !/^(cst\/)?[^./]*$/.test(query);
}

async function load(repository: Repository, file: string, { trust = false }: Flags): Promise<string> {
  const { importRun } = await import("../../workflows/saved-runs/load.js");
  return (await importRun(repository, resolve(file), trust)).id;
}
