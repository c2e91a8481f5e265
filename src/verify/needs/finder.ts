import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { HostService } from "../../platform/config/sandbox.js";
import { digest } from "../../platform/digest.js";
import { writeScratch } from "../../platform/files.js";
import { expandPath } from "../../platform/user-settings.js";
import { removedVariables } from "../../sandbox/confine/check-access.js";
import { findSandboxProgram } from "../../sandbox/confine/level.js";
import { fetchPorts } from "../../sandbox/network/fetch-ports.js";
import { listeningPorts } from "../../sandbox/network/host.js";
import { networkKind } from "../../sandbox/network/kind.js";
import { type Needs, unmetNeeds, type Withheld } from "../../sandbox/network/needs.js";
import { hostSockets } from "../../sandbox/network/sockets.js";
import type { Baseline } from "../baseline.js";
import type { CheckRun, CheckRunner, CheckRunOptions } from "../runner.js";
import type { VerifierOptions } from "../verifier.js";
import { failsOrSkips, standInFor, wentFurther } from "./compare.js";
import { standInFile, withheldEnvFiles } from "./env-files.js";
import { refusedFiles } from "./hidden-files.js";
import { holdsAddress, mentionedIn } from "./mentions.js";

/** Telling variables apart costs a run of the checks for each. */
const MOST_TOLD_APART = 4;

/**
 * Finds out whether the base's tests fail or skip for want of something that cst withholds. They are never given
 * the real thing: they run again with a stand-in, and have a need if that changes what becomes of them.
 */
export class NeedsFinder {
  constructor(
    private readonly runner: CheckRunner,
    private readonly baseline: Baseline,
    private readonly options: VerifierOptions,
  ) {}

  /**
   * Whether there is anything for `find` to find. The base's files cannot rule a need out, since a driver may know
   * a port or a variable that the project never names. Only the model's own address and login are no test's.
   */
  async likely(): Promise<boolean> {
    const { services, variables, files } = await this.#withheld();
    const modelAddress = process.env.ANTHROPIC_BASE_URL ?? "";
    const others = {
      services: services.filter((service) => !holdsAddress(modelAddress, service)),
      variables: variables.filter((name) => !/^(ANTHROPIC|CLAUDE_CODE)_/.test(name)),
      files,
    };
    return count(others) > 0;
  }

  /** Throws if the work's checks fell short, and the base's do for want of something. */
  async refuseUnmet(runs: CheckRun[]): Promise<void> {
    const hidden = await refusedFiles(runs, this.options);
    const needs = hidden.length + count(await this.#suspects(runs)) > 0 && (await this.find());
    if (needs) throw unmetNeeds(needs, this.options.config.sandbox);
  }

  async find(): Promise<Needs | undefined> {
    const runs = (await this.baseline.get()).filter(failsOrSkips);
    const hidden = await refusedFiles(runs, this.options);
    if (hidden.length > 0) return { services: [], variables: [], hidden };
    const suspects = await this.#suspects(runs);
    if (count(suspects) === 0 || this.baseline.installError) return undefined;
    const cleared = this.baseline.notePath(`needs-none-of-${digest(JSON.stringify(suspects), 12)}`);
    if (existsSync(cleared)) return undefined;

    const wanted = await this.#wantedServices(runs, suspects.services);
    const { settings, refused } = await this.#wantedSettings(runs, suspects);
    const variables = suspects.variables.filter((name) => settings.includes(name));
    const files = suspects.files.filter((path) => settings.includes(path));
    // With its variable, a test goes on to the service that the variable names.
    const next = (await this.#withheld()).services.filter(
      (service) =>
        refused.includes(service) || variables.some((name) => holdsAddress(process.env[name] ?? "", service)),
    );
    const needs = {
      services: [...new Set([...wanted, ...next])],
      variables,
      ...(files.length > 0 && { files }),
    };
    if (count(needs) > 0) return needs;
    writeScratch(cleared, "");
    return undefined;
  }

  async #withheld(): Promise<Withheld> {
    const { repository, config } = this.options;
    const { root } = repository;
    const { hostServices, doWithout } = config.sandbox;
    const ports = (await networkKind(config.sandbox)) === "host" ? [] : [...listeningPorts()];
    const registries = await fetchPorts(root);
    const sockets =
      "program" in (await findSandboxProgram()) ? hostSockets(this.runner.tree.path, config.sandbox) : [];
    const paths = doWithout.map((item) => expandPath(String(item), root)).filter((path) => existsSync(path));
    const settled = [
      ...hostServices,
      ...registries,
      ...doWithout,
      ...paths.map((path) => realpathSync(path)),
    ];
    const open = (item: HostService) => !settled.includes(item);
    return {
      services: [...ports, ...sockets].filter(open),
      variables: removedVariables({ tree: root, source: root, config: config.sandbox }).filter(open),
      files: (await withheldEnvFiles(root, config.sandbox)).filter(open),
    };
  }

  #mentioned(withheld: Withheld, runs: CheckRun[]): Promise<Withheld> {
    const { repository, base, checks } = this.options;
    const text = [...checks, ...runs.map(({ result }) => result.excerpt)].join("\n");
    return mentionedIn(repository.root, base, text, withheld);
  }

  async #suspects(all: CheckRun[]): Promise<Withheld> {
    const runs = all.filter(failsOrSkips);
    if (runs.length === 0) return { services: [], variables: [], files: [] };
    const withheld = await this.#withheld();
    const { services, variables, files } = await this.#mentioned(withheld, runs);
    const isSuspect = (service: HostService) =>
      runs.some(({ refused }) =>
        refused && typeof service === "number" ? refused.includes(service) : services.includes(service),
      );
    return { services: withheld.services.filter(isSuspect), variables, files };
  }

  async #wantedServices(runs: CheckRun[], services: HostService[]): Promise<HostService[]> {
    if (services.length === 0) return [];
    // macOS can put no stand-in in a socket's place, so there the failure has to name it.
    if (process.platform !== "linux")
      return services.filter((path) => runs.some(({ result }) => result.excerpt.includes(String(path))));
    const used = new Set<HostService>();
    const trial = await this.#again(runs, { standIns: { services, onUse: (service) => used.add(service) } });
    return anyWentFurther(runs, trial) ? services.filter((service) => used.has(service)) : [];
  }

  /** Which of the variables and env files make a difference. */
  async #wantedSettings(
    runs: CheckRun[],
    { variables, files }: Withheld,
  ): Promise<{ settings: string[]; refused: HostService[] }> {
    const names = [...variables, ...files];
    const given = (some: string[]) => {
      const standIns = (all: string[], make: (name: string) => string) =>
        Object.fromEntries(all.filter((name) => some.includes(name)).map((name) => [name, make(name)]));
      return this.#again(runs, {
        env: standIns(variables, (name) => standInFor(process.env[name] ?? "")),
        files: standIns(files, (path) => standInFile(join(this.options.repository.root, path))),
      });
    };
    const trial = names.length > 0 ? await given(names) : runs;
    if (!anyWentFurther(runs, trial)) return { settings: [], refused: [] };
    const missed: string[] = [];
    if (names.length > 1 && names.length <= MOST_TOLD_APART) {
      for (const name of names)
        if (anyWentFurther(await given(names.filter((other) => other !== name)), trial)) missed.push(name);
    }
    const named = names.filter((name) => runs.some(({ result }) => result.excerpt.includes(name)));
    const before = runs.flatMap(({ refused = [] }) => refused);
    return {
      settings: [missed, named].find((some) => some.length > 0) ?? names,
      refused: trial.flatMap(({ refused = [] }) => refused).filter((port) => !before.includes(port)),
    };
  }

  #again(runs: CheckRun[], how: CheckRunOptions): Promise<CheckRun[]> {
    // A client may wait for good on a stand-in that does not speak its protocol.
    const limitMs = 15_000 + 3 * Math.max(...runs.map(({ result }) => result.durationMs));
    const commands = runs.map(({ result }) => result.command);
    return this.runner.runOn(this.options.base, commands, {
      ...how,
      purpose: "on the base, with stand-ins",
      watch: true,
      limitMs,
    });
  }
}

function count({ services, variables, files = [] }: Needs): number {
  return services.length + variables.length + files.length;
}

function anyWentFurther(before: CheckRun[], after: CheckRun[]): boolean {
  return before.some((run, index) => wentFurther(run, after[index] ?? run));
}
