import { existsSync } from "node:fs";
import fastGlob from "fast-glob";
import { checksInForce } from "../../ecosystems/detect.js";
import { fromAll } from "../../ecosystems/registry.js";
import { catalog, namesIn } from "../../engine/plan/catalog.js";
import { listCompositions } from "../../engine/plan/composition/load.js";
import { loadRole } from "../../engine/plan/roles.js";
import { configFiles } from "../../platform/config/files.js";
import { loadConfig } from "../../platform/config/load.js";
import { settingsWithoutEffect } from "../../platform/config/no-effect.js";
import type { Config } from "../../platform/config/schema.js";
import { resolveCommit } from "../../platform/git.js";
import { findProgram } from "../../platform/programs.js";
import type { Repository } from "../../platform/repository.js";
import { listRuns } from "../../runs/store.js";
import { loadSandboxes } from "../../sandbox/record.js";
import { usableWorktree } from "../../sandbox/worktrees.js";
import { openLibrary } from "../../skills/library.js";
import { CstError } from "../../text/errors.js";
import { plural } from "../../text/text.js";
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
  return okOrWarn(
    [
      ...roles.flatMap((name) => problemIn(() => loadRole(root, name))?.message ?? []),
      ...compositions.flatMap(({ error }) => error ?? []),
      ...problems,
    ],
    [
      plural(roles.length, "role"),
      plural(compositions.length, "composition"),
      plural(skills.length, "skill"),
    ].join(", "),
    "Correct or delete each file that is named.",
  );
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
  try {
    attempt();
    return undefined;
  } catch (error) {
    if (error instanceof CstError) return error;
    throw error;
  }
}
