import { type Command, Option } from "commander";
import { collect, command, lazy } from "../command.js";
import { runCommands } from "./run-commands.js";

const NAME = "the sandbox's name, branch or a unique prefix";
const NAME_OR_NEWEST = `${NAME} (default: the one you are in, else the newest)`;
const NAME_OR_CURRENT = `${NAME} (default: the one you are in)`;

export function sandboxCommand(): Command {
  const sandbox = command("sandbox", "Work on a branch of its own, in a folder of its own", [
    "cst sandbox create login",
    "cst sandbox exec login -- npm test",
    "cst sandbox merge login --squash",
  ]);
  for (const child of [...workCommands(), ...runCommands(), ...finishCommands(), ...reportCommands()])
    sandbox.addCommand(child);
  return sandbox;
}

function workCommands(): Command[] {
  return [
    command("create", "Make a sandbox that is ready to work in", [
      "cst sandbox create login",
      "cst sandbox create hotfix --base origin/main",
    ])
      .argument("<name>", "names the folder and the branch cst/<name>")
      .option("--base <ref>", "start from this commit (default: the current one)")
      .option("--no-setup", "leave out dependencies, ignored files, submodules and the set-up command")
      .action(lazy(() => import("./create.js"))),
    command("list", "List this repository's sandboxes, newest first", [
      "cst sandbox list",
      "cst sandbox list --json",
    ])
      .alias("ls")
      .action(lazy(() => import("./list.js"))),
    command("status", "Show a sandbox's commits, changes and last run", [
      "cst sandbox status",
      "cst sandbox status login",
    ])
      .argument("[name]", NAME_OR_NEWEST)
      .action(lazy(() => import("./status.js"))),
    command("path", "Print a sandbox's folder", ['cd "$(cst sandbox path login)"'])
      .argument("[name]", NAME_OR_NEWEST)
      .action(lazy(() => import("./path.js"))),
    command("diff", "Show a sandbox's work, uncommitted and new files included", [
      "cst sandbox diff login",
      "cst sandbox diff login --stat",
      "cst sandbox diff login src/auth",
    ])
      .argument("[name]", NAME_OR_NEWEST)
      .argument("[paths...]", "only these paths, from the top of the project")
      .option("--stat", "count the changed lines in each file")
      .option("--name-only", "print only the files' names")
      .action(lazy(() => import("./diff.js"))),
    command("exec", "Run a command in a sandbox and exit as it does", [
      "cst sandbox exec login -- npm test",
      "cst sandbox exec login -- sh -c 'git log | head'",
    ])
      .usage("[options] [name] -- <command...>")
      .argument("<words...>", `${NAME_OR_CURRENT}, then the command, which no shell reads`)
      .passThroughOptions()
      .action(lazy(() => import("./exec.js"))),
  ];
}

function finishCommands(): Command[] {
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
      .action(lazy(() => import("./merge.js"))),
    withRemovalOptions(
      command("remove", "Remove a sandbox and its branch, unless that would lose work", [
        "cst sandbox remove login",
        "cst sandbox remove login --keep-branch",
        "cst sandbox remove login --force",
      ])
        .alias("rm")
        .argument("<name>", NAME)
        .option("--keep-branch", "remove only the folder"),
    ).action(lazy(() => import("./remove.js"))),
    withRemovalOptions(
      command("clean", "Remove the sandboxes that are merged or whose folder is gone", [
        "cst sandbox clean",
        "cst sandbox clean --all --dry-run",
      ])
        .option("--merged", "only those that are merged")
        .option("--missing", "only those whose folder is gone")
        .option("--all", "every sandbox that is not in use")
        .option("--keep-branch", "remove only the folders"),
    ).action(lazy(() => import("./clean.js"))),
  ];
}

function reportCommands(): Command[] {
  return [
    command("size", "Show the disk space that sandboxes take", ["cst sandbox size", "cst sandbox size login"])
      .argument("[name]", `${NAME} (default: all)`)
      .action(lazy(() => import("./size.js"))),
    command("audit", "Sum up the tool calls that the guard saw and denied", [
      "cst sandbox audit login",
      "cst sandbox audit login --all",
    ])
      .argument("[name]", NAME_OR_NEWEST)
      .option("--all", "list every call, not only the denied ones")
      .action(lazy(() => import("./audit.js"))),
  ];
}

/** The flags of every command that removes sandboxes. */
export function withRemovalOptions(target: Command): Command {
  return target
    .option(
      "--force",
      "also where there is work that exists nowhere else; it is set aside, and cst says where",
    )
    .option("--dry-run", "say what would happen, and change nothing");
}
