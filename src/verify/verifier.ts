import pLimit from "p-limit";
import type { Verification } from "../evidence/evidence.js";
import type { CheckResult } from "../evidence/gates/checks.js";
import { type Needs, rememberAnswer, withAnswers } from "../sandbox/network/needs.js";
import { Baseline } from "./baseline.js";
import { collectEvidence } from "./gates/index.js";
import { NeedsFinder } from "./needs/finder.js";
import { type CheckRun, Runner, type RunnerOptions } from "./runner.js";

export interface VerifierOptions extends RunnerOptions {
  /** The commit that the work started from. */
  base: string;
  checks: string[];
  /** .gitignore patterns, on top of the config's. */
  protect: string[];
}

/** Calls run one after another, since they share a tree. An abort rejects with the signal's reason. */
export interface Verifier {
  /** The checks on the base. Throws `dependencies-failed` when the base cannot be installed. */
  baseline(): Promise<CheckResult[]>;
  /** Whether cst withholds anything that `needs` could give. It runs no check, so it does not wait its turn. */
  mayHaveNeeds(): Promise<boolean>;
  /** The host services, variables and env files that the base's tests fail or skip without, if any. */
  needs(): Promise<Needs | undefined>;
  /** Remembers the user's decision for the repository, and goes by it from here on. */
  answer(needs: Needs, allowed: boolean): Promise<void>;
  /** The evidence of every commit gate. Throws `host-needed` when tests fell short for an undecided need. */
  verify(commit: string): Promise<Verification>;
  runChecks(commit: string, commands: string[]): Promise<CheckResult[]>;
  /** Waits for what is in flight, then removes the tree. */
  dispose(): Promise<void>;
}

export function createVerifier(given: VerifierOptions): Verifier {
  const { repository } = given;
  const config = { ...given.config, sandbox: withAnswers(repository, given.config.sandbox) };
  const options = { ...given, config };
  const runner = new Runner(options);
  const baseline = new Baseline(runner, options);
  const needs = new NeedsFinder(runner, baseline, options);
  const inTurn = pLimit(1);
  const queue = <T>(work: () => Promise<T>) =>
    inTurn(async () => {
      options.signal?.throwIfAborted();
      // After Ctrl-C, report the abort, not the error of a git command that it killed.
      return work().finally(() => options.signal?.throwIfAborted());
    });
  const results = (runs: CheckRun[]) => runs.map(({ result }) => result);
  return {
    async baseline() {
      const runs = await queue(() => baseline.get());
      if (baseline.installError) throw baseline.installError;
      return results(runs);
    },
    mayHaveNeeds: () => needs.likely(),
    needs: () => queue(() => needs.find()),
    answer: (decided, allowed) =>
      queue(async () => {
        rememberAnswer(repository, decided, allowed);
        config.sandbox = withAnswers(repository, config.sandbox);
        if (allowed) baseline.forget();
      }),
    verify: (commit) => queue(() => collectEvidence({ ...options, runner, baseline, needs }, commit)),
    runChecks: (commit, commands) => queue(() => runner.runOn(commit, commands)).then(results),
    dispose: () => inTurn(() => runner.tree.remove()),
  };
}
