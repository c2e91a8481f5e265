import type { Command } from "commander";
import { command, lazy } from "../command.js";
import { withRoleOptions, withRunOptions, withStartOptions } from "../compose/options.js";

const SANDBOX = "its name, branch or a unique prefix (default: the one you are in, else the newest)";

/** The sandbox commands that call a model. Each is a run, so `cst compose` can show, stop and resume it. */
export function runCommands(): Command[] {
  return [
    withStartOptions(
      withRoleOptions(
        command("start", "Open a guarded Claude Code in a sandbox", [
          "cst sandbox start login",
          'cst sandbox start login "Design the session store" --role architect',
          'cst sandbox start audit "Check the forms" --idea "an accessibility expert"',
        ])
          .argument("[sandbox]", "the one to open or create (default: the one you are in, else a new one)")
          .argument("[task]", "what to begin with"),
      ),
    ).action(lazy(() => import("./start.js"))),
    withStartOptions(
      command("ralph", "Develop, check and review in a sandbox until its work is verified", [
        'cst sandbox ralph login "Lock the account after five tries"',
        "cst sandbox ralph login --review",
      ])
        .argument("[sandbox]", SANDBOX)
        .argument("[task]", "what to do (default: the sandbox's last task)")
        .option("--review", "begin by checking and reviewing the work that is there"),
    ).action(lazy(() => import("./ralph.js"))),
    withRunOptions(
      command("distill", "Write the request that would get this work right the first time", [
        "cst sandbox distill login",
        "cst sandbox distill login --from-impl",
      ])
        .argument("[sandbox]", SANDBOX)
        .option("--from-impl", "go by the code, not by the task and its documents"),
    ).action(lazy(() => import("./distill.js"))),
    withRunOptions(
      command("retro", "Turn a sandbox's failed checks and reviews into skills", [
        "cst sandbox retro login",
      ]).argument("[sandbox]", SANDBOX),
    ).action(lazy(() => import("./retro.js"))),
    prCommand(),
    command("roles", "List the roles and where each comes from", ["cst sandbox roles"]).action(
      lazy(() => import("./roles.js")),
    ),
  ];
}

function prCommand(): Command {
  return command("pr", "Push a sandbox's commits and open or update its draft pull request", [
    "cst sandbox pr login",
    "cst sandbox pr login --dry-run",
    'cst sandbox pr login --issue 12 --target release --title "Add the login page"',
  ])
    .argument("[name]", "the sandbox's name, branch or a unique prefix (default: the one you are in)")
    .option("--issue <ref>", "link this issue or work item, by number or URL (default: the run's)")
    .option("--title <text>", "the title (default: the ticket's, else the task's first line)")
    .option("--target <branch>", "the branch to merge into (default: the sandbox's base)")
    .option("--allow-unfinished", "publish work whose last run failed or has not finished")
    .option("--with-base", "also publish your own unpushed commits that the work starts from")
    .option("--dry-run", "show the pull request, and push nothing")
    .action(lazy(() => import("./pr.js")));
}
