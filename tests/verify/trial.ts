import { join } from "node:path";
import { onTestFinished } from "vitest";
import { configSchema } from "../../src/platform/config/schema.js";
import { openRepository } from "../../src/platform/repository.js";
import { createVerifier } from "../../src/verify/verifier.js";
import { createWorkspace } from "../helpers/workspace.js";

/** A verifier on a workspace's current commit. `progress` lists every check that it starts. */
export async function verifierFor(workspace, checks, { config = {}, ...options } = {}) {
  const progress = [];
  const verifier = createVerifier({
    repository: await openRepository(workspace.root),
    base: workspace.git("rev-parse", "HEAD"),
    checks,
    config: configSchema.parse(config),
    protect: [],
    tree: join(workspace.scratch, "check"),
    logDir: join(workspace.scratch, "logs"),
    idleMs: 60_000,
    onProgress: (text) => progress.push(text),
    ...options,
  });
  onTestFinished(verifier.dispose);
  return Object.assign(verifier, { progress });
}

/** Commits `work` on top of `files`, and verifies it. */
export async function trial(
  files,
  work,
  checks,
  { prepare = undefined, afterCommit = undefined, ...options } = {},
) {
  const workspace = createWorkspace(files);
  await prepare?.(workspace);
  const verifier = await verifierFor(workspace, checks, options);
  const commit = workspace.commit(work);
  afterCommit?.(workspace);
  return verifier.verify(commit);
}

/** A verification in a few words: each failed check's status, then each test change. Empty is verified. */
export function faults({ checks, testChanges }) {
  return [
    ...checks.filter(({ status }) => status !== "passed").map(({ status }) => status),
    ...testChanges.map(({ kind, file, test }) => [kind, file, test].filter(Boolean).join(" ")),
  ];
}
