import { join } from "node:path";
import { learnFiles, learnFolder, learnOtherProjects } from "../../privacy/secrets/known.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import type { Run } from "../../runs/schema.js";
import { providedPaths } from "../../sandbox/dependencies/record.js";
import type { StartRequest } from "./new-run.js";

/** What a run has to keep from the model and out of its own records. Filled in while the run is prepared. */
export class RunPrivacy {
  /** The untracked files within the agent's reach that hold secrets. */
  envFiles: string[] = [];
  /** The one redactor. It knows the credentials in those files, and in the user's checkout. */
  readonly redact = redactSecrets;
  /** Whether the user has been told that the agent may not read those files. */
  warned = false;

  findEnvFiles({ sandbox: { worktree }, checkout, inPlace }: Run): void {
    // The originals too: the agent may have edited a copy, and its shell can read the user's checkout.
    const copied = (inPlace ? [] : providedPaths(worktree)).flatMap((path) => [
      join(worktree, path),
      join(checkout, path),
    ]);
    this.envFiles = [...new Set([...learnFiles(copied).files, ...learnFolder(worktree).files])];
    if (!inPlace) learnFolder(checkout);
    learnOtherProjects(checkout);
  }
}

/** A task names the run's branch and commits, and is stored, so keys and the user's own credentials are taken out first. */
export function withoutKeys(root: string, request: StartRequest): StartRequest {
  learnFolder(root);
  const { task, subject } = request;
  return { ...request, task: redactSecrets(task), subject: subject && redactSecrets(subject) };
}
