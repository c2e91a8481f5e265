import { Option } from "commander";
import type { CstCommand } from "../command.js";
import { collect, command } from "../command.js";
import { roleFlags, runFlags, startFlags } from "../compose/options.js";

const NAME = "the sandbox's name, branch or a unique prefix";
const NAME_OR_NEWEST = `${NAME} (default: the one you are in, else the newest)`;
const SANDBOX = "its name, branch or a unique prefix (default: the one you are in, else the newest)";
const NAME_OR_CURRENT = `${NAME} (default: the one you are in)`;

export function sandboxCommand() {
  return command("sandbox", "Work on a branch of its own, in a folder of its own", [
    "cst sandbox create login",
    "cst sandbox exec login -- npm test",
    "cst sandbox merge login --squash",
  ]).subcommands(...workCommands(), ...runCommands(), ...finishCommands(), ...reportCommands());
}

function workCommands() {
  return [
    command("create", "Make a sandbox that is ready to work in", [
      "cst sandbox create login",
      "cst sandbox create hotfix --base origin/main",
    ])
      .argument("<name>", "names the folder and the branch cst/<name>")
      .option("--base <ref>", "start from this commit (default: the current one)")
      .option("--no-setup", "leave out dependencies, ignored files, submodules and the set-up command")
      .runs(() => import("./create.js")),
    command("list", "List this repository's sandboxes, newest first", [
      "cst sandbox list",
      "cst sandbox list --json",
    ])
      .alias("ls")
      .runs(() => import("./list.js")),
    command("status", "Show a sandbox's commits, changes and last run", [
      "cst sandbox status",
      "cst sandbox status login",
    ])
      .argument("[name]", NAME_OR_NEWEST)
      .runs(() => import("./status.js")),
    command("path", "Print a sandbox's folder", ['cd "$(cst sandbox path login)"'])
      .argument("[name]", NAME_OR_NEWEST)
      .runs(() => import("./path.js")),
    command("diff", "Show a sandbox's work, uncommitted and new files included", [
      "cst sandbox diff login",
      "cst sandbox diff login --stat",
      "cst sandbox diff login src/auth",
    ])
      .argument("[name]", NAME_OR_NEWEST)
      .argument("[paths...]", "only these paths, from the top of the project")
      .option("--stat", "count the changed lines in each file")
      .option("--name-only", "print only the files' names")
      .runs(() => import("./diff.js")),
    command("exec", "Run a command in a sandbox and exit as it does", [
      "cst sandbox exec login -- npm test",
      "cst sandbox exec login -- sh -c 'git log | head'",
    ])
      .usage("[options] [name] -- <command...>")
      .argument("<words...>", `${NAME_OR_CURRENT}, then the command, which no shell reads`)
      .passThroughOptions()
      .runs(() => import("./exec.js")),
  ];
}

function finishCommands() {
  return [
    command("merge", "Check a sandbox's work against its base as that is now, land it and clean up", [
      "cst sandbox merge login",
      'cst sandbox merge login --squash -m "Add the login page"',
      "cst sandbox merge login --into release --keep",
    ])
      .argument("[name]", NAME_OR_CURRENT)
      .option("--into <branch>", "the branch to land on (default: the sandbox's base)")
      .option("--squash", "land the work as one commit")
      .option("-m, --message <text>", "the message of the merge or squash commit")
      .option("--keep", "keep the sandbox afterwards")
      .option(
        "--check <command>",
        "a command that must pass; repeatable (default: config, the last run's, else detected)",
        collect,
      )
      .option("--no-check", "run no checks")
      .optionsGroup("What would otherwise stop the merge:")
      .option("--commit", "first commit the sandbox's uncommitted work")
      .addOption(
        new Option("--leave-uncommitted", "merge only the commits, and keep the sandbox").conflicts("commit"),
      )
      .option("--allow-test-changes <glob>", "accept changes to these test files; repeatable", collect)
      .option("--allow-protected", "accept changes to protected paths")
      .option("--allow-unfinished", "land work whose last run did not end verified or done")
      .runs(() => import("./merge.js")),
    command("remove", "Remove a sandbox and its branch, unless that would lose work", [
      "cst sandbox remove login",
      "cst sandbox remove login --keep-branch",
      "cst sandbox remove login --force",
    ])
      .alias("rm")
      .argument("<name>", NAME)
      .option("--keep-branch", "remove only the folder")
      .use(removalFlags)
      .runs(() => import("./remove.js")),
    command("clean", "Remove the sandboxes that are merged or whose folder is gone", [
      "cst sandbox clean",
      "cst sandbox clean --all --dry-run",
    ])
      .option("--merged", "only those that are merged")
      .option("--missing", "only those whose folder is gone")
      .option("--all", "every sandbox that is not in use")
      .option("--keep-branch", "remove only the folders")
      .use(removalFlags)
      .runs(() => import("./clean.js")),
  ];
}

function reportCommands() {
  return [
    command("size", "Show the disk space that sandboxes take", ["cst sandbox size", "cst sandbox size login"])
      .argument("[name]", `${NAME} (default: all)`)
      .runs(() => import("./size.js")),
    command("audit", "Sum up the tool calls that the guard saw and denied", [
      "cst sandbox audit login",
      "cst sandbox audit login --all",
    ])
      .argument("[name]", NAME_OR_NEWEST)
      .option("--all", "list every call, not only the denied ones")
      .runs(() => import("./audit.js")),
  ];
}

/** The flags of every command that removes sandboxes. */
export function removalFlags(target: CstCommand) {
  return target
    .option(
      "--force",
      "also where there is work that exists nowhere else; it is set aside, and cst says where",
    )
    .option("--dry-run", "say what would happen, and change nothing");
}

/** The sandbox commands that call a model. Each is a run, so `cst compose` can show, stop and resume it. */
function runCommands() {
  return [
    command("start", "Open a guarded Claude Code in a sandbox", [
      "cst sandbox start login",
      'cst sandbox start login "Design the session store" --role architect',
      'cst sandbox start audit "Check the forms" --idea "an accessibility expert"',
    ])
      .argument("[sandbox]", "the one to open or create (default: the one you are in, else a new one)")
      .argument("[task]", "what to begin with")
      .use(roleFlags)
      .use(startFlags)
      .runs(() => import("./start.js"), "start"),
    command("ralph", "Develop, check and review in a sandbox until its work is verified", [
      'cst sandbox ralph login "Lock the account after five tries"',
      "cst sandbox ralph login --review",
    ])
      .argument("[sandbox]", SANDBOX)
      .argument("[task]", "what to do (default: the sandbox's last task)")
      .option("--review", "begin by checking and reviewing the work that is there")
      .use(startFlags)
      .runs(() => import("./start.js"), "ralph"),
    command("distill", "Write the request that would get this work right the first time", [
      "cst sandbox distill login",
      "cst sandbox distill login --from-impl",
    ])
      .argument("[sandbox]", SANDBOX)
      .option("--from-impl", "go by the code, not by the task and its documents")
      .use(runFlags)
      .runs(() => import("./start.js"), "distill"),
    command("retro", "Turn a sandbox's failed checks and reviews into skills", ["cst sandbox retro login"])
      .argument("[sandbox]", SANDBOX)
      .use(runFlags)
      .runs(() => import("./retro.js")),
    prCommand(),
    command("roles", "List the roles and where each comes from", ["cst sandbox roles"]).runs(
      () => import("./roles.js"),
    ),
  ];
}

function prCommand() {
  return command("pr", "Push a sandbox's commits and open or update its draft pull request", [
    "cst sandbox pr login",
    "cst sandbox pr login --dry-run",
    'cst sandbox pr login --issue 12 --target release --title "Add the login page"',
  ])
    .argument("[name]", NAME_OR_CURRENT)
    .option("--issue <ref>", "link this issue or work item, by number or URL (default: the run's)")
    .option("--title <text>", "the title (default: the ticket's, else the task's first line)")
    .option("--target <branch>", "the branch to merge into (default: the sandbox's base)")
    .option("--allow-unfinished", "publish work whose last run failed or has not finished")
    .option("--with-base", "also publish your own unpushed commits that the work starts from")
    .option("--dry-run", "show the pull request, and push nothing")
    .runs(() => import("./pr.js"));
}
