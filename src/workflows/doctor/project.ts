import { existsSync } from "node:fs";
import fastGlob from "fast-glob";
import { refuseUnshielded } from "../../claude/shield.js";
import { checksInForce } from "../../ecosystems/detect.js";
import { fromAll } from "../../ecosystems/registry.js";
import { catalog, namesIn } from "../../engine/plan/catalog.js";
import { listCompositions } from "../../engine/plan/composition/load.js";
import { loadRole } from "../../engine/plan/roles.js";
import { anyForge } from "../../forges/index.js";
import { openForge } from "../../forges/open.js";
import { knownRemotes } from "../../forges/remotes.js";
import { configFiles } from "../../platform/config/files.js";
import { loadConfig } from "../../platform/config/load.js";
import { settingsWithoutEffect } from "../../platform/config/no-effect.js";
import type { Config } from "../../platform/config/schema.js";
import { resolveCommit } from "../../platform/git.js";
import { findProgram } from "../../platform/programs.js";
import type { Repository } from "../../platform/repository.js";
import { listedTerms, termsIn } from "../../privacy/terms.js";
import { listRuns } from "../../runs/store.js";
import { loadSandboxes } from "../../sandbox/record.js";
import { usableWorktree } from "../../sandbox/worktrees.js";
import { openLibrary } from "../../skills/library.js";
import { CstError, orFailure } from "../../text/errors.js";
import { plural } from "../../text/text.js";
import { pluginLink } from "../init/plugin.js";
import { type CheckupResult, okOrWarn } from "./line.js";

/** The programs that detection names. Any other first word may be the shell's, or come with the dependencies. */
const PROGRAMS = fromAll(({ commands }) => commands.programs);

export async function checkRepository({ root }: Repository): Promise<CheckupResult> {
  if (await resolveCommit(root, "HEAD")) return { status: "ok", detail: root };
  const fix = 'Make one: git add -A && git commit -m "Start"';
  return { status: "fail", detail: `${root} has no commit for a run to start from.`, fix };
}

export async function checkConfigFiles(root: string | undefined): Promise<CheckupResult> {
  loadConfig(root);
  return okOrWarn(
    root === undefined ? [] : await settingsWithoutEffect(root),
    configFiles(root).filter(existsSync).join(", ") || "The defaults",
    "Correct or delete each setting that is named.",
  );
}

export function checkChecks({ root }: Repository, config: Config): CheckupResult {
  const { checks, source } = checksInForce(root, config);
  if (checks.length === 0) {
    const detail = "There are none, so no run can end verified.";
    return { status: "warn", detail, fix: 'Name your tests: cst config set checks "COMMAND"' };
  }
  const programs = new Set(
    checks.flatMap((command) => PROGRAMS.filter((name) => name === command.split(" ")[0])),
  );
  const absent = [...programs].filter((name) => !findProgram(name));
  if (absent.length === 0) return { status: "ok", detail: `${checks.join(", ")} (${source})` };
  const fix = 'Install it, or name other checks: cst config set checks "COMMAND"';
  return { status: "fail", detail: `Not on PATH: ${absent.join(", ")}`, fix, code: "toolchain-missing" };
}

/** The roles, compositions and skills that people write. */
export function checkLibrary({ root }: Repository): CheckupResult {
  const roles = namesIn(catalog(root, "prompts"));
  const compositions = listCompositions(root);
  const { skills, problems } = openLibrary(root);
  const mistakes = [
    ...roles.flatMap((name) => problemIn(() => loadRole(root, name))?.message ?? []),
    ...compositions.flatMap(({ error }) => error ?? []),
    ...problems,
  ];
  const detail = `${plural(roles.length, "role")}, ${plural(compositions.length, "composition")}, ${plural(skills.length, "skill")}`;
  return okOrWarn(mistakes, detail, "Correct or delete each file that is named.");
}

export function checkState(repository: Repository): CheckupResult {
  const runs = listRuns(repository);
  const { sandboxes, problems } = loadSandboxes(repository);
  const unusable = sandboxes.flatMap((sandbox) => problemIn(() => usableWorktree(sandbox)) ?? []);
  const reported = [...runs.problems, ...problems];
  const setAside = fastGlob
    .sync(["*.damaged*", "{sandboxes,batches}/**/*.damaged*"], { cwd: repository.stateDir, absolute: true })
    .filter((path) => !reported.some((problem) => problem.includes(path)));
  const damaged = [...reported, ...setAside.map((path) => `${path} was set aside as damaged.`)];
  const repair =
    "Repair each damaged file and give it its old name, or delete it; branches and worktrees are untouched.";
  return okOrWarn(
    [...damaged, ...unusable.map(({ message }) => message)],
    `${plural(runs.runs.length, "run")}, ${plural(sandboxes.length, "sandbox", "sandboxes")}`,
    [...(damaged.length > 0 ? [repair] : []), ...unusable.slice(0, 5).map(({ hint }) => hint)].join("\n"),
  );
}

function problemIn(attempt: () => unknown): CstError | undefined {
  const result = orFailure(attempt);
  return result instanceof CstError ? result : undefined;
}

const FORGE_WAIT_MS = 15_000;

/** Does what `--pr` does before a run starts. */
export async function checkForge(repository: Repository, config: Config): Promise<CheckupResult> {
  if ((await knownRemotes(repository, config)).length === 0)
    return { status: "skip", detail: `No remote is on ${anyForge()}; only --issue and --pr need one` };
  const signal = AbortSignal.timeout(FORGE_WAIT_MS);
  try {
    const { url, base } = await openForge(repository, config, signal);
    return { status: "ok", detail: url, code: base.kind };
  } catch (error) {
    if (!signal.aborted) throw error;
    const detail = `No answer within ${FORGE_WAIT_MS / 1000} seconds.`;
    return { status: "warn", detail, fix: "Check your connection, proxy or VPN.", code: "forge-silent" };
  }
}

export async function checkPrivacy(repository: Repository): Promise<CheckupResult> {
  const terms = listedTerms(repository);
  if (terms.length === 0) return { status: "skip", detail: "No terms are listed" };
  await refuseUnshielded(repository);
  const detail = `${plural(terms.length, "term")} will be aliased in runs and under cst privacy run, but not in a plain claude`;
  return { status: "ok", detail };
}

export function checkPlugin({ root }: Repository): CheckupResult {
  const { state, path } = pluginLink(root);
  const hasTerms = [root, undefined].flatMap(termsIn).length > 0;
  const limit = hasTerms ? "; with terms listed, its commands work only under cst privacy run -- claude" : "";
  if (state === "linked") return { status: "ok", detail: path + limit };
  if (state !== "stale") return { status: "skip", detail: "Not linked; cst init adds the slash commands" };
  const detail = `${path} leads to another copy of cst, or to none.`;
  return { status: "warn", detail, fix: "Link it again: cst init" };
}
