import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Env } from "../../claude/settings/files.js";
import { withoutGitLocation } from "../../platform/git.js";
import { home } from "../../platform/user-settings.js";
import type { Ecosystem } from "./ecosystems.js";

/** Where a tree keeps its own Python environment. */
export const VENV = ".venv";

/** The environment of a check, an install or a shell step. `changes` take the credentials out. */
export function commandEnv(tree: string, ecosystems: Ecosystem[], changes: Env): NodeJS.ProcessEnv {
  const inherited = Object.entries(withoutGitLocation({ ...process.env, ...changes })).filter(
    // A `node --test` that inherits NODE_TEST_CONTEXT runs no test and exits 0.
    ([name, value]) => value !== undefined && name !== "NODE_TEST_CONTEXT",
  );
  return { ...Object.fromEntries(inherited), CI: "1", ...toolchainEnv(tree, ecosystems) };
}

/** Aims each toolchain at this tree, where the user's environment would aim it at their checkout. */
export function toolchainEnv(tree: string, ecosystems: Ecosystem[]): Record<string, string> {
  const venv = join(tree, VENV);
  return {
    ...(existsSync(join(venv, "pyvenv.cfg")) && {
      VIRTUAL_ENV: venv,
      PATH: [join(venv, "bin"), process.env.PATH].join(delimiter),
      // `uv run` would otherwise empty the environment and install everything again.
      ...(ecosystems.includes("uv") && { UV_PROJECT_ENVIRONMENT: venv, UV_NO_SYNC: "1" }),
    }),
    // A shared target folder can run another tree's binary.
    ...(ecosystems.includes("cargo") && { CARGO_TARGET_DIR: join(tree, "target") }),
    ...(ecosystems.includes("dotnet") && {
      // The SDK writes first-run markers beside its executables, and its build servers outlive a command.
      DOTNET_CLI_HOME: join(tree, ".cst/work/dotnet"),
      NUGET_PACKAGES: process.env.NUGET_PACKAGES || home(".nuget/packages"),
      MSBUILDDISABLENODEREUSE: "1",
    }),
  };
}
