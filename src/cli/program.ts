import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { command } from "./command.js";
import { completionCommand } from "./completion/command.js";
import { composeCommand } from "./compose/command.js";
import { configCommand } from "./config/command.js";
import { doctorCommand } from "./doctor/command.js";
import { exploreCommand } from "./explore/command.js";
import { handoffCommand } from "./handoff/command.js";
import { initCommand } from "./init/command.js";
import { privacyCommand } from "./privacy/command.js";
import { routeCommand } from "./route/command.js";
import { sandboxCommand } from "./sandbox/command.js";
import { skillsCommand } from "./skills/command.js";
import { verifyCommand } from "./verify/command.js";

const COMMANDS: Record<string, () => Command> = {
  compose: composeCommand,
  sandbox: sandboxCommand,
  route: routeCommand,
  skills: skillsCommand,
  explore: exploreCommand,
  privacy: privacyCommand,
  handoff: handoffCommand,
  verify: verifyCommand,
  init: initCommand,
  doctor: doctorCommand,
  config: configCommand,
  completion: completionCommand,
  demo: () =>
    command("demo", "Watch a run on a sample project, with a scripted model and no key", ["cst demo"]).runs(
      () => import("./demo/demo.js"),
    ),
};

/** The whole program, or only as much as a command line with this first word needs: that starts sooner. */
export function buildProgram(firstWord = ""): Command {
  const program = command(
    "cst",
    "Hand Claude Code a task; get back a branch that has been checked, with the evidence and the cost",
    ['cst compose "Fix the rounding of order totals"', "cst verify", "cst demo"],
  ).version(manifest.version, "-v, --version", "show the version");
  // An editor's terminal may have this variable too, but there a person reads the output.
  if (process.env.CLAUDECODE && !process.stdout.isTTY && !process.stderr.isTTY)
    program.hook("preAction", async (_, action) =>
      (await import("./privacy/unaliased.js")).keepNamesFromClaude(action),
    );
  const isSpecific = Object.hasOwn(COMMANDS, firstWord) || firstWord === "--version" || firstWord === "-v";
  for (const [name, build] of Object.entries(COMMANDS))
    if (!isSpecific || name === firstWord) program.addCommand(build());
  return program;
}
