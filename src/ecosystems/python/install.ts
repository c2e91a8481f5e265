import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { execa } from "execa";
import * as z from "zod";
import { digestOf } from "../../platform/digest.js";
import { copyEntry } from "../../platform/folders.js";
import { supervise } from "../../platform/process.js";
import { findProgram } from "../../platform/programs.js";
import { isInside } from "../../platform/real-path.js";
import { settingsIn } from "../../platform/user-settings.js";
import type { InstallJob } from "../ecosystem.js";
import { BUILD_ENVIRONMENT } from "./build-script.js";
import { packageName, requirementsOf } from "./requirements.js";
import { environmentIn, interpreterOf, isVenv, pythonFolders, START_UP, VENV } from "./venv.js";

const NO_PYTEST = 3;
const ADDED = `${VENV}/requirements.txt`;

/** Gives a tree a virtual environment that borrows the user's packages and imports the tree's own code. */
export async function providePython(job: InstallJob): Promise<string[]> {
  const folders = pythonFolders(job.source, job.files);
  const done = await provideEnvironment(job, folders);
  if (job.provided.parts.python?.digest && isVenv(job.tree, VENV)) await provideUsersName(job, folders);
  return done;
}

/** Commands and Makefiles name the user's environment, as in `venv/bin/pytest`, so the tree's answers to that too. */
async function provideUsersName(job: InstallJob, folders: string[]): Promise<void> {
  const { source, tree } = job;
  const python = namedEnvironment(source, folders);
  if (!python || !isInside(source, python)) return;
  const name = relative(source, dirname(dirname(python)));
  if (existsSync(join(tree, name)) || (await job.freePaths([name])).length === 0) return;
  // No mere link: `venv/` in .gitignore would not match it, and a set-up's `python -m venv venv` would refuse it.
  await job.provided.make("python-name", name, [name], async () => {
    const [own, named] = [join(tree, VENV), join(tree, name)];
    for (const part of ["bin", "pyvenv.cfg"])
      await copyEntry(join(own, part), join(named, part), { verbatimSymlinks: true });
    for (const part of ["lib", "lib64"].filter((each) => existsSync(join(own, each))))
      symlinkSync(relative(named, join(own, part)), join(named, part));
    writeFileSync(join(named, ".gitignore"), "*\n");
  });
}

async function provideEnvironment(job: InstallJob, folders: string[]): Promise<string[]> {
  const { source, tree } = job;
  const [main] = folders;
  if (main === undefined) return [];
  const wanted = requirementsOf(join(tree, main));
  const digest = digestOf([folders, wanted]);
  if (job.provided.parts.python?.digest === digest && isVenv(tree, VENV)) return [];
  const environment = await usersEnvironment(source, folders);
  const interpreters = environment ? [environment] : systemInterpreters();
  if (interpreters.length === 0 || (await job.freePaths([VENV])).length === 0) return [];

  const kept = await job.setAside([VENV]);
  return job.provided.make("python", digest, [VENV], async () => {
    await rm(join(tree, VENV), { recursive: true, force: true });
    const installed = await buildEnvironment(job, folders, interpreters);
    const { needed, others } = requirementsOf(join(source, main));
    const known = new Set([...needed, ...others]);
    const added = [...wanted.needed, ...wanted.others].filter((line) => !known.has(line));
    // A helper script's requirements must not hold up a project in another language.
    const missing =
      environment || main !== "." ? [] : wanted.needed.filter((line) => !installed.has(packageName(line)));
    const lines = [...new Set([...added, ...missing])];
    if (lines.length === 0) return [...kept, `made ${VENV}`];

    writeFileSync(join(tree, ADDED), [...wanted.options, ...lines].join("\n"));
    await job.run(
      `${installer(installed)} install -r ${ADDED}`,
      `Fix what pip names, or install the project in ${join(source, VENV)}, whose packages cst then borrows.`,
    );
    return [...kept, `made ${VENV}`, `installed ${lines.map(packageName).join(", ")}`];
  });
}

/** Builds on the first interpreter that has pytest, or else on the first. Gives the packages that it has. */
async function buildEnvironment(
  job: InstallJob,
  folders: string[],
  interpreters: string[],
): Promise<Set<string>> {
  const { source, tree, signal } = job;
  let names = "[]";
  const build = (python: string, needsPytest: boolean) => {
    const input = JSON.stringify({
      source,
      tree,
      target: join(tree, VENV),
      startUp: START_UP,
      folders,
      needsPytest,
    });
    const onLine = (line: string) => {
      names = line;
    };
    // From the checkout, where pyenv finds the project's version.
    const options = { cwd: source, env: process.env, signal, onLine, stderrOnly: true };
    return supervise([python, "-B", "-c", BUILD_ENVIRONMENT, input], options);
  };
  const attempts = interpreters.length > 1 ? [...interpreters, ...interpreters.slice(0, 1)] : interpreters;
  for (const [index, python] of attempts.entries()) {
    const ran = await build(python, index < attempts.length - 1);
    if (ran.exitCode === NO_PYTEST) continue;
    const hint = `It needs Python 3.8 or later. Install the project in ${join(source, VENV)} with: pip install -e .`;
    job.expectSuccess(`Making a Python environment from ${python}`, ran, hint);
    break;
  }
  return new Set(z.array(z.string()).parse(JSON.parse(names)));
}

function namedEnvironment(source: string, folders: string[]): string | undefined {
  const local = [".", ...folders].map((folder) => environmentIn(join(source, folder))).find(Boolean);
  const { VIRTUAL_ENV } = process.env;
  return local ?? (VIRTUAL_ENV && interpreterOf(VIRTUAL_ENV));
}

async function usersEnvironment(source: string, folders: string[]): Promise<string | undefined> {
  const found = namedEnvironment(source, folders);
  if (found) return found;
  // Poetry and Pipenv keep their environments outside the project.
  for (const [lockfile, program, ...args] of [
    ["poetry.lock", "poetry", "env", "info", "--path"],
    ["Pipfile", "pipenv", "--venv"],
  ] as const) {
    if (!existsSync(join(source, lockfile))) continue;
    const { failed, stdout } = await execa(program, args, { cwd: source, stdin: "ignore", reject: false });
    if (!failed) return interpreterOf(stdout.trim());
  }
  return undefined;
}

/** The `pytest` on PATH may belong to another interpreter than `python3` does. */
function systemInterpreters(): string[] {
  const ofPytest = settingsIn([findProgram("pytest")], /^#!\s*(\/\S*python[\d.]*)\s/g);
  const found = [findProgram("python3") ?? findProgram("python"), ...ofPytest];
  return [...new Set(found)].filter((path) => path !== undefined);
}

function installer(installed: Set<string>): string {
  if (installed.has("pip")) return "python -m pip";
  return findProgram("uv") ? "uv pip" : "python -m ensurepip && python -m pip";
}
