import pLimit from "p-limit";
import type { Config } from "../platform/config/schema.js";
import type { Repository } from "../platform/repository.js";
import { type Needs, rememberAnswer, withAnswers } from "../sandbox/network/needs.js";
import { Baseline } from "./baseline.js";
import { collectEvidence } from "./gates/index.js";
import { NeedsFinder } from "./needs/finder.js";
import { type CheckRun, CheckRunner } from "./runner.js";

export interface VerifierOptions {
  repository: Repository;
  config: Config;
  /** Where the check tree goes, outside the repository. */
  tree: string;
  logDir: string;
  signal?: AbortSignal;
  idleMs: number;
  onProgress?(text: string): void;
  /** The commit that the work started from. */
  base: string;
  checks: string[];
  /** .gitignore patterns, on top of the config's. */
  protect: string[];
}

export type Verifier = ReturnType<typeof createVerifier>;

/** Calls run one after another, since they share a tree. An abort rejects with the signal's reason. */
export function createVerifier(given: VerifierOptions) {
  const { repository } = given;
  const config = { ...given.config, sandbox: withAnswers(repository, given.config.sandbox) };
  const options = { ...given, config };
  const runner = new CheckRunner(options);
  const baseline = new Baseline(runner, options);
  const needs = new NeedsFinder(runner, baseline, options);
  const context = { ...options, tree: runner.tree, runner, baseline, needs };
  const inTurn = pLimit(1);
  const queue = <T>(work: () => Promise<T>) =>
    inTurn(async () => {
      options.signal?.throwIfAborted();
      // After Ctrl-C, report the abort, not the error of a git command that it killed.
      return work().finally(() => options.signal?.throwIfAborted());
    });
  const results = (runs: CheckRun[]) => runs.map(({ result }) => result);
  return {
    /** The checks on the base. Throws `dependencies-failed` when the base cannot be installed. */
    async baseline() {
      const runs = await queue(() => baseline.get());
      if (baseline.installError) throw baseline.installError;
      return results(runs);
    },
    /** Whether the base's files give reason to wait for `needs`. It runs no check, so it does not wait its turn. */
    mayHaveNeeds: () => needs.likely(),
    /** The host services, variables and env files that the base's tests fail or skip without, if any. */
    needs: () => queue(() => needs.find()),
    /** Remembers the user's decision for the repository, and goes by it from here on. */
    answer: (decided: Needs, allowed: boolean) =>
      queue(async () => {
        rememberAnswer(repository, decided, allowed);
        config.sandbox = withAnswers(repository, config.sandbox);
        if (allowed) baseline.forget();
      }),
    /** The evidence of every commit gate. Throws `host-needed` when tests fell short for an undecided need. */
    verify: (commit: string) => queue(() => collectEvidence(context, commit)),
    runChecks: (commit: string, commands: string[]) =>
      queue(() => runner.runOn(commit, commands)).then(results),
    /** Waits for what is in flight, then removes the tree. */
    dispose: () => inTurn(() => runner.tree.remove()),
  };
}
