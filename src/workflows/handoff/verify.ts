import { lockedCopy } from "../../handoff/archive.js";
import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { checkpointHandoff, updateHandoff } from "../../handoff/store.js";
import { changedFiles } from "../../platform/commits.js";
import { loadConfig } from "../../platform/config/load.js";
import { resolveCommit } from "../../platform/git.js";
import { readText } from "../../platform/read-text.js";
import { openRepository } from "../../platform/repository.js";
import { type CheckoutVerdict, type VerifyOptions, verifyCheckout } from "../../verify/verify-checkout.js";
import { withHandoffLock } from "./lock.js";
import { fileList } from "./progress.js";
import { mustNotTouchPatterns, outOfScope } from "./task.js";

type Verdict = CheckoutVerdict & { handoff?: ReturnType<typeof handoffProgress> };

/**
 * `cst verify`, bound by the handoff's "Must not touch". A fix that was begun in place is also held to the
 * scope that was locked then, and completes the handoff when it passes.
 */
export async function verifyWithHandoff(options: VerifyOptions): Promise<Verdict> {
  const repository = await openRepository(options.cwd);
  const { root } = repository;
  const found = readHandoff(root);
  // An unreadable handoff may protect something, so this throws rather than go on without it.
  if (found.status === "unknown") readText(found.path);
  const protect = mustNotTouchPatterns(root, found);
  if (found.status !== "debug-in-progress" || !found.fields.base)
    return verifyCheckout({ ...options, protect });

  return withHandoffLock(repository, "verify", async (handoff) => {
    const commit = await resolveCommit(root, handoff.fields.base ?? "");
    const verdict = await verifyCheckout({
      ...options,
      withoutCredentialFiles: true,
      base: options.base ?? (commit && { commit, name: "the start of the fix" }),
      protect: [
        ...outOfScope(root, lockedCopy(repository, handoff) ?? handoff, loadConfig(root)),
        ...protect,
      ],
    });
    if (verdict.protectedPaths.length > 0)
      verdict.reason += "; to allow that, the user edits the handoff's Scope and runs cst handoff save";
    if (verdict.outcome !== "verified") return verdict;
    const changed = fileList(await changedFiles(root, verdict.base, verdict.commit));
    checkpointHandoff(repository);
    const completed = updateHandoff(root, "verify", {
      replace: { changed, unresolved: "", question: "" },
      fields: { verified: verdict.commit },
    });
    return { ...verdict, handoff: handoffProgress(completed) };
  });
}
