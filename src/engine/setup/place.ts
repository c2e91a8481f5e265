import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { tryGit } from "../../platform/git.js";
import type { Repository } from "../../platform/repository.js";
import { runPath } from "../../runs/paths.js";
import type { Run } from "../../runs/schema.js";
import { type Base, resolveBase } from "../../sandbox/base.js";
import { reserveSandbox } from "../../sandbox/create.js";
import { loadSandbox, type Sandbox, userSide } from "../../sandbox/record.js";
import { conditionOf, usableWorktree } from "../../sandbox/worktrees.js";
import { CstError } from "../../text/errors.js";
import { slugify } from "../../text/text.js";
import { needsBranch, type Plan } from "../plan/plan.js";
import { traitsOf } from "../steps/registry.js";
import { type RunPlace, type StartRequest, titleOf } from "./new-run.js";

export function startsFromCheckout({ sandbox, inPlace, base }: StartRequest): boolean {
  return !sandbox && !inPlace && typeof base !== "object";
}

/** Where a new run's config, roles and checks come from: never a sandbox, whose files an agent may have edited. */
export function sourceOf(opened: Repository, request: StartRequest): Repository {
  return startsFromCheckout(request) ? userSide(opened) : opened;
}

/** Says how to relink a sandbox that git has lost, as it does when the repository is moved. */
export function refuseBroken(sandbox: Sandbox): void {
  if (conditionOf(sandbox) === "broken") usableWorktree(sandbox);
}

/** The commit that the run's work is measured from. */
export async function baseFor(
  repository: Repository,
  { base, sandbox }: Pick<StartRequest, "base" | "sandbox">,
): Promise<Base> {
  if (!sandbox) return typeof base === "object" ? base : resolveBase(repository, base);
  // If the base branch has been merged in since, what it brought is not the sandbox's work.
  const { ref, commit } = sandbox.base;
  const merged = await tryGit(repository.root, ["merge-base", `refs/heads/${sandbox.branch}`, commit, ref]);
  const tip = await tryGit(repository.root, ["rev-parse", `refs/heads/${sandbox.branch}`]);
  const start = merged.ok && merged.stdout !== tip.stdout ? merged.stdout : commit;
  return { ...(await resolveBase(repository, start)), ref };
}

/** Claims a run's id and, unless it was given a place to work, a new sandbox. */
export async function claimPlace(
  repository: Repository,
  request: StartRequest,
  base: Base,
): Promise<RunPlace & { made?: Sandbox }> {
  const unique = (name: string) => `${slugify(name, 32) || "task"}-${randomBytes(2).toString("hex")}`;
  const isTaken = (id: string) => existsSync(runPath(repository, id));
  const freeId = (name: string): string => {
    const id = unique(name);
    return isTaken(id) ? freeId(name) : id;
  };
  if (request.inPlace) {
    const id = freeId(titleOf(request));
    const sandbox = { name: id, branch: base.ref, worktree: repository.root };
    return { id, base, head: base.commit, sandbox };
  }
  const where = ({ name, branch, worktree }: Sandbox) => ({ name, branch, worktree });
  if (request.sandbox) {
    const { commit: head } = await resolveBase(repository, `refs/heads/${request.sandbox.branch}`);
    return { id: freeId(request.sandbox.name), base, head, sandbox: where(request.sandbox) };
  }
  const name = slugify(request.name ?? "", 60) || unique(titleOf(request));
  const made = await reserveSandbox(repository, { name, base, isTaken });
  return { id: made.name, base, head: base.commit, sandbox: where(made), made };
}

/** A run's sandbox, also when its record is gone. */
export function sandboxOf(repository: Repository, state: Run): Sandbox {
  return (
    loadSandbox(repository, state.sandbox.name) ?? {
      version: 1,
      ...state.sandbox,
      base: state.base,
      createdAt: state.createdAt,
      ready: true,
    }
  );
}

/** In the user's own checkout, only a person may let an agent edit files. */
export function refuseUnsafeInPlace(plan: Plan, attended: boolean): void {
  const unsafe = plan.steps.find(
    (step) => needsBranch(plan, step) && !(attended && traitsOf(step).interactive),
  );
  if (!unsafe) return;
  throw new CstError(
    "needs-sandbox",
    `The step "${unsafe.name}" cannot run in your checkout: --skip-sandbox is for roles that you attend at a terminal.`,
    "Leave out --skip-sandbox.",
  );
}
