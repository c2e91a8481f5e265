import { execaSync } from "execa";
import { gitArguments, gitEnvironment } from "./git.js";

/** The output of a git command that only reads, for code that cannot wait. Undefined when it fails. */
export function gitNow(cwd: string, args: readonly string[], input?: string): string | undefined {
  const { failed, stdout } = execaSync("git", gitArguments(args), {
    cwd,
    env: gitEnvironment(),
    extendEnv: false,
    input,
    reject: false,
  });
  return failed ? undefined : stdout;
}
