import type { Repository } from "../../platform/repository.js";
import { userSide } from "../../sandbox/record.js";
import { asExpected } from "../../text/errors.js";
import { listSandboxes, type SandboxSummary } from "../sandboxes/list.js";
import { type Removal, type RemoveOptions, removeSandbox } from "./remove-sandbox.js";

export interface CleanOptions extends Pick<RemoveOptions, "force" | "keepBranch" | "dryRun"> {
  all?: boolean;
  merged?: boolean;
  missing?: boolean;
}

export interface Kept {
  name: string;
  code: string;
  reason: string;
}

/** Removes the chosen sandboxes, by default the merged and the missing. One that must stay stops no other. */
export async function cleanSandboxes(opened: Repository, options: CleanOptions) {
  const repository = userSide(opened);
  const { sandboxes, runs, problems } = await listSandboxes(repository);
  const removed: Removal[] = [];
  const kept: Kept[] = [];
  // One at a time: of two sandboxes that share a commit, the second is then its only holder.
  for (const sandbox of sandboxes.filter((each) => isChosen(each, options))) {
    const { name, state, worktree } = sandbox;
    if (state === "running") kept.push({ name, code: "sandbox-live", reason: `${name} is in use.` });
    else if (worktree === opened.root)
      kept.push({ name, code: "sandbox-current", reason: `You are in ${name}.` });
    else {
      await removeSandbox({ ...options, repository, sandbox, runs }).then(
        (removal) => removed.push(removal),
        (error) => kept.push(keptFor(name, error)),
      );
    }
  }
  return { removed, kept, problems };
}

export function keptFor(name: string, error: unknown): Kept {
  const { code, message } = asExpected(error);
  return { name, code, reason: message };
}

function isChosen(sandbox: SandboxSummary, { all, merged, missing }: CleanOptions): boolean {
  const both = !merged && !missing;
  const isGone = ["missing", "unfinished", "removing"].includes(sandbox.state);
  return Boolean(all || ((merged || both) && sandbox.merged) || ((missing || both) && isGone));
}
