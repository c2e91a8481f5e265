import type { Frontend } from "../engine/frontend.js";
import type { RunHooks } from "../engine/hooks.js";
import type { ResumeRequest } from "../engine/resume.js";
import type { StartRequest } from "../engine/setup/new-run.js";
import { startWithHooks } from "../engine/start.js";
import type { Repository } from "../platform/repository.js";
import { pickUpHandoff, writeHandoffAtEnd } from "./handoff/hooks.js";
import { publishing } from "./publish/hooks.js";

// Every run starts and resumes here, so none can lack a hook.
const HOOKS: RunHooks = { ...publishing, beforeSteps: pickUpHandoff, beforeEnd: writeHandoffAtEnd };

export function startRun(repository: Repository, request: StartRequest, frontend: Frontend) {
  return startWithHooks(repository, request, frontend, HOOKS);
}

export async function resumeRun(
  repository: Repository,
  id: string,
  request: ResumeRequest,
  frontend: Frontend,
) {
  const { resumeWithHooks } = await import("../engine/resume.js");
  return resumeWithHooks(repository, id, request, frontend, HOOKS);
}

export async function previewRun(repository: Repository, request: StartRequest, attended: boolean) {
  const { previewWithHooks } = await import("../engine/dry-run.js");
  return previewWithHooks(repository, request, attended, HOOKS);
}
