import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { fromAll } from "../ecosystems/registry.js";
import { digest } from "../platform/digest.js";
import { acquireLock } from "../platform/lock.js";
import { expandTilde } from "../platform/paths.js";
import { readState, writeState } from "../platform/state.js";
import { listeningPorts } from "../sandbox/network/host.js";
import { orNothing } from "../text/errors.js";
import { type CheckRun, type CheckRunner, checkRunSchema, failedInstall, passed } from "./runner.js";
import type { VerifierOptions } from "./verifier.js";

const MINUTE = 60_000;
const PASS_LIFETIME_MS = 7 * 24 * 60 * MINUTE;
/** The base may have failed because a service was down, which the cache key cannot show, so failures expire soon. */
const FAILURE_LIFETIME_MS = 10 * MINUTE;

/** Their times are in the cache key, so that reinstalling or editing .env runs the base again. */
const SURROUNDINGS = [...fromAll(({ dependencies }) => dependencies?.watched), ".env"];
const VOLATILE_VARIABLE =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TERM.*|.*_PID|.*SESSION.*|TMUX.*|SSH_.*|ANTHROPIC_.*)$/;

const cacheSchema = z.object({ version: z.literal(1), expires: z.number(), runs: z.array(checkRunSchema) });

/** The checks' results on the base. */
export class Baseline {
  #runs: CheckRun[] | undefined;
  #ranHere = false;
  /** Why the base could not be installed. Work that mends the install can still be verified. */
  installError: unknown;

  constructor(
    private readonly runner: CheckRunner,
    private readonly options: VerifierOptions,
  ) {}

  async get(): Promise<CheckRun[]> {
    this.#runs ??= this.#load() ?? (await this.#onBase(() => this.#share()));
    return this.#runs;
  }

  /** Results that this process saw itself, for before the work is blamed: a cached result may be out of date. */
  async fresh(): Promise<CheckRun[]> {
    if (!this.#runs || !this.#ranHere) this.#runs = await this.#onBase(() => this.#run());
    return this.#runs;
  }

  /** For when the settings have changed. */
  forget(): void {
    this.#runs = undefined;
    this.#ranHere = false;
    this.installError = undefined;
  }

  /** A file beside the cached results, for something learnt about the base that is valid as long as they are. */
  notePath(name: string): string {
    return `${this.#file()}.${name}`;
  }

  async #onBase(work: () => Promise<CheckRun[]>): Promise<CheckRun[]> {
    const { base, checks } = this.options;
    if (checks.length === 0) return [];
    await this.runner.tree.checkout(base);
    try {
      await this.runner.install();
    } catch (error) {
      this.installError = error;
      return this.#keep(failedInstall(error, checks, this.runner.tree.path));
    }
    return work();
  }

  /**
   * When a batch's runs start together, one runs the checks on the base and the others wait for its cached results.
   * If it caches none, as when a check cannot start, they all run the checks at once, not one after another.
   */
  async #share(): Promise<CheckRun[]> {
    const { checks, idleMs, signal, onProgress } = this.options;
    const path = `${this.#file()}.lock`;
    const lock = await acquireLock(path, 0);
    if (!lock) {
      onProgress?.(`${checks.join(", ")} (on the base, in another run)`);
      (await acquireLock(path, idleMs, signal))?.release();
      signal?.throwIfAborted();
    }
    try {
      return this.#load() ?? (await this.#run());
    } finally {
      lock?.release();
    }
  }

  async #run(): Promise<CheckRun[]> {
    const { base, checks } = this.options;
    return this.#keep(await this.runner.runInstalled(base, checks, { purpose: "on the base", watch: true }));
  }

  #keep(runs: CheckRun[]): CheckRun[] {
    this.#ranHere = true;
    this.#save(runs);
    return runs;
  }

  #load(): CheckRun[] | undefined {
    // A damaged cache only means that the checks run again.
    const cached = orNothing(() => readState(this.#file(), cacheSchema));
    return cached && cached.expires > Date.now() ? cached.runs : undefined;
  }

  #save(runs: CheckRun[]): void {
    const file = this.#file();
    // A failure that names no test is more likely the environment's than the code's.
    const lasting = (run: CheckRun) =>
      passed(run) || (run.result.status === "failed" && run.report.failed > 0 && !run.report.broken);
    if (!runs.every(lasting)) {
      rmSync(file, { force: true });
      return;
    }
    const expires = Date.now() + (runs.every(passed) ? PASS_LIFETIME_MS : FAILURE_LIFETIME_MS);
    const cache: z.infer<typeof cacheSchema> = { version: 1, expires, runs };
    writeState(file, cache);
    for (const name of readdirSync(dirname(file))) {
      const path = join(dirname(file), name);
      if (modified(path) < Date.now() - PASS_LIFETIME_MS) rmSync(path, { force: true });
    }
  }

  #file(): string {
    const { repository, base, checks, config } = this.options;
    const variables = Object.entries(process.env).filter(([name]) => !VOLATILE_VARIABLE.test(name));
    const times = SURROUNDINGS.map((path) => modified(join(repository.root, path)));
    // Tests may skip themselves while a service that they are allowed is down.
    const servicesUp = config.sandbox.hostServices.map((service) =>
      typeof service === "number" ? listeningPorts().has(service) : existsSync(expandTilde(service)),
    );
    // `doWithout` only records what the user refused, so it is left out of the key.
    const sandbox = { ...config.sandbox, doWithout: [] };
    const key = JSON.stringify([base, checks, sandbox, variables.sort(), times, servicesUp]);
    return join(repository.stateDir, "baselines", `${digest(key, 32)}.json`);
  }
}

function modified(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
}
