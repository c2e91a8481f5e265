import { withTilde } from "../../platform/paths.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import { expandPath } from "../../platform/user-settings.js";
import { hiddenFilesIn } from "../../sandbox/confine/denial.js";
import { findSandboxProgram } from "../../sandbox/confine/level.js";
import { type CheckRun, passed } from "../runner.js";
import type { VerifierOptions } from "../verifier.js";
import { ASIDE } from "./compare.js";

/** The hidden files that failed checks could not read, less those about which the user has decided. */
export async function refusedFiles(
  runs: CheckRun[],
  { repository, config }: VerifierOptions,
): Promise<string[]> {
  const lines = runs.filter((run) => !passed(run)).flatMap(({ result }) => result.excerpt.split("\n"));
  const files = hiddenFilesIn(lines.filter((line) => !ASIDE.test(line)));
  if (files.length === 0 || !("program" in (await findSandboxProgram()))) return [];
  const settled = [...config.sandbox.allowRead, ...config.sandbox.doWithout].map((item) =>
    realTarget(expandPath(String(item), repository.root)),
  );
  return files.filter((file) => !settled.some((each) => isInside(each, realTarget(file)))).map(withTilde);
}
