import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import prettyMs from "pretty-ms";
import * as z from "zod";
import { ResultReader, withTestNames } from "../ecosystems/reader.js";
import { ECOSYSTEMS } from "../ecosystems/registry.js";
import { reportSchema } from "../ecosystems/report.js";
import { type CheckResult, checkResultSchema } from "../evidence/gates/checks.js";
import { writeScratch } from "../platform/files.js";
import { learnFiles } from "../privacy/secrets/known.js";
import { redactSecrets } from "../privacy/secrets/redact.js";
import { denialHint } from "../sandbox/confine/denial.js";
import { type ConfinedOptions, runConfined } from "../sandbox/confine/run.js";
import { provideDependencies } from "../sandbox/dependencies/provide.js";
import { providedPaths } from "../sandbox/dependencies/record.js";
import { inTurn, sharesHost } from "../sandbox/network/turns.js";
import { CstError } from "../text/errors.js";
import { slugify } from "../text/text.js";
import { CheckTree } from "./check-tree.js";
import { Excerpt, excerptOf } from "./results/excerpt.js";
import { cannotStart, skipsIn } from "./results/output-signs.js";
import type { VerifierOptions } from "./verifier.js";

/** One check's result, with what its runners reported. */
export const checkRunSchema = z.object({
  result: checkResultSchema,
  report: reportSchema,
  /** Tracked files that the checks had written by the time they had all ended. */
  rewritten: z.array(z.string()),
  /** The loopback ports that refused its connections, if cst could watch for that. */
  refused: z.array(z.number()).optional(),
  /** Roughly how many tests its output says were skipped. */
  skips: z.number().optional(),
});
export type CheckRun = z.infer<typeof checkRunSchema>;

export interface CheckRunOptions extends Pick<ConfinedOptions, "env" | "standIns"> {
  /** What the run is for, in progress lines and log names. */
  purpose?: string;
  /** Untracked files to put in the tree, until its next checkout. */
  files?: Record<string, string>;
  /** Ends each command after this long, as if it had gone silent. */
  limitMs?: number;
  /** Records the loopback ports that refuse each command's connections. */
  watch?: boolean;
}

/** Runs checks, confined, in the check tree. */
export class CheckRunner {
  readonly tree: CheckTree;

  constructor(private readonly options: VerifierOptions) {
    this.tree = new CheckTree(options.repository, options.tree);
  }

  /** Checks out `commit` and runs the commands on it. A failed install fails each of them. */
  async runOn(commit: string, commands: readonly string[], how: CheckRunOptions = {}): Promise<CheckRun[]> {
    if (commands.length === 0) return [];
    await this.tree.checkout(commit);
    return this.run(commit, commands, how).catch((error) => failedInstall(error, commands, this.tree.path));
  }

  /** Installs what is checked out, and runs the commands on it. */
  async run(commit: string, commands: readonly string[], how: CheckRunOptions = {}): Promise<CheckRun[]> {
    if (commands.length === 0) return [];
    await this.install();
    for (const [path, text] of Object.entries(how.files ?? {}))
      writeScratch(join(this.tree.path, path), text);
    return this.runInstalled(commit, commands, how);
  }

  async install(): Promise<void> {
    const { repository, config, tree, signal, idleMs } = this.options;
    signal?.throwIfAborted();
    await provideDependencies({ source: repository.root, tree, config: config.sandbox, signal, idleMs });
  }

  async runInstalled(commit: string, commands: readonly string[], how: CheckRunOptions): Promise<CheckRun[]> {
    const { config, signal, logDir, onProgress } = this.options;
    const { purpose } = how;
    const runs: Omit<CheckRun, "rewritten">[] = [];
    for (const [index, command] of commands.entries()) {
      onProgress?.(purpose ? `${command} (${purpose})` : command);
      const name = [commit.slice(0, 12), index + 1, slugify(command, 30), slugify(purpose ?? "")];
      const log = join(logDir, `${name.filter(Boolean).join("-")}.log`);
      const onWait = () => onProgress?.(`${command} (once another run's check has ended)`);
      runs.push(
        await inTurn({ config: config.sandbox, signal, onWait }, () => this.#runOne(command, log, how)),
      );
    }
    const rewritten = await this.tree.rewritten();
    return runs.map((run) => ({ ...run, rewritten }));
  }

  async #runOne(command: string, log: string, how: CheckRunOptions): Promise<Omit<CheckRun, "rewritten">> {
    const { limitMs, watch, env, standIns } = how;
    const { config, signal, idleMs } = this.options;
    const tree = realpathSync(this.tree.path);
    learnFiles(providedPaths(tree).map((path) => join(tree, path)));
    const has = (name: string) => existsSync(join(tree, name));
    const reader = new ResultReader(tree);
    const excerpt = new Excerpt(tree, redactSecrets);
    const refused: number[][] = [];
    let skips = 0;
    const started = Date.now();
    const limit = limitMs === undefined ? undefined : AbortSignal.timeout(limitMs);
    const { exitCode, ended, durationMs, ...ran } = await runConfined(withTestNames(command, has), {
      tree,
      source: this.options.repository.root,
      config: config.sandbox,
      signal: AbortSignal.any([signal, limit].filter((each) => each !== undefined)),
      idleMs,
      env,
      standIns,
      onRefused: watch ? (ports) => refused.push(ports) : undefined,
      onLine(line) {
        skips += skipsIn(line);
        reader.line(line);
        excerpt.line(line);
      },
    });
    signal?.throwIfAborted();
    const output = redactSecrets(ran.output);
    writeScratch(log, output);
    const report = reader.finish();
    const mayHaveJunit = (text: string) =>
      /junit|\.xml\b/i.test(text) || ECOSYSTEMS.some(({ junit }) => junit?.isExpected(text, has));
    if (report.ran === undefined && mayHaveJunit(command + output)) {
      const { readJunit } = await import("./results/junit.js");
      // File times come from a coarser clock, so a new report can seem a little older than the check.
      await readJunit(reader, tree, started - 20);
    }
    let status: CheckResult["status"] = exitCode === 0 ? "passed" : "failed";
    if (ended !== "exit" || limit?.aborted) status = "silent";
    else if (status === "failed" && cannotStart(exitCode, output, report)) status = "cannot-start";
    const explanation = [
      // First, since a receipt shows only the start.
      status !== "passed" && denialHint(output),
      excerpt.toString() || excerptOf(output, tree),
      status === "silent" && `The check printed nothing for ${prettyMs(idleMs)} and was stopped.`,
    ];
    const text = status === "passed" ? "" : explanation.filter(Boolean).join("\n");
    return {
      result: {
        command,
        exitCode: ended === "exit" ? exitCode : null,
        status,
        durationMs,
        excerpt: text,
        log,
        network: (await sharesHost(config.sandbox)) ? "shared" : "private",
      },
      report,
      refused: refused.at(-1),
      skips,
    };
  }
}

/** The work broke its own install: that is a failure to fix, not an error of cst's. */
export function failedInstall(error: unknown, commands: readonly string[], tree: string): CheckRun[] {
  if (!(error instanceof CstError && error.code === "dependencies-failed")) throw error;
  const excerpt = excerptOf(redactSecrets(error.message), tree);
  return commands.map((command) => ({
    result: { command, exitCode: null, status: "failed", durationMs: 0, excerpt },
    report: { tests: [], failed: 0, broken: true, hollow: [] },
    rewritten: [],
  }));
}

export function passed(run: CheckRun): boolean {
  return run.result.status === "passed";
}
