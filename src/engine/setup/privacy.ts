import { join } from "node:path";
import { learnFiles, learnFolder, learnOtherProjects } from "../../privacy/secrets/known.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import type { Run } from "../../runs/schema.js";
import { providedPaths } from "../../sandbox/dependencies/record.js";
import type { StartRequest } from "./new-run.js";

/** A task names the run's branch and commits, and is stored, so keys and the user's own credentials are taken out first. */
export function withoutKeys(root: string, request: StartRequest): StartRequest {
  learnFolder(root);
  const { task, subject } = request;
  return { ...request, task: redactSecrets(task), subject: subject && redactSecrets(subject) };
}

/** The untracked files within the agent's reach that hold secrets. The redactor learns those, and the checkout's. */
export function learnEnvFiles({ sandbox: { worktree }, checkout, inPlace }: Run): string[] {
  // The originals too: the agent may have edited a copy, and its shell can read the user's checkout.
  const copied = (inPlace ? [] : providedPaths(worktree)).flatMap((path) => [
    join(worktree, path),
    join(checkout, path),
  ]);
  const files = [...new Set([...learnFiles(copied).files, ...learnFolder(worktree).files])];
  if (!inPlace) learnFolder(checkout);
  learnOtherProjects(checkout);
  return files;
}
