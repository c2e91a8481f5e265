import { type Command, Option } from "commander";
import { command, lazy, onlyOnce, wholeNumber } from "../command.js";
import { withRemovalOptions } from "../sandbox/command.js";
import { joinCommand, loadCommand, saveCommand, TRUST } from "./batch/command.js";
import { withPublishOptions, withRoleOptions, withRunOptions, withStartOptions } from "./options.js";

const RUN = "the run's id or a unique prefix of it (default: the latest)";

export function composeCommand(): Command {
  const compose = command("compose", "Turn a task into a verified branch", [
    'cst compose "Fix the rounding of order totals"',
    "cst compose --issue 12 --pr",
    'cst compose --task-file task.md --check "npm run lint" --check "npm test"',
    'cst compose "Add CSV export" --max-cost 2 --non-interactive --json',
    "cst compose --batch tasks.md --jobs 4 --max-cost 20",
  ])
    .argument("[task...]", "what to do, in your own words")
    .option("-c, --composition <composition>", "the steps to run, by name or as a YAML file (default: ralph)")
    .option("--issue <ref>", "make this issue or work item the task, by number or URL", onlyOnce)
    .option("--batch <file>", "run every task of a Markdown checklist or a YAML file", onlyOnce)
    .option("--jobs <n>", "with --batch, how many tasks work at once (default: 4)", wholeNumber)
    .option("--shard <i/n>", "with --batch, run only the i-th of n parts")
    .option("--name <name>", "name the run and its branch")
    .action(lazy(() => import("./start.js")));

  return withStartOptions(withRoleOptions(compose))
    .addCommand(
      command("list", "List this repository's runs, newest first", [
        "cst compose list",
        "cst compose list --json",
      ]).action(lazy(() => import("./list.js"))),
    )
    .addCommand(
      command("show", "Show a run's receipt", [
        "cst compose show",
        "cst compose show fix-the-rounding --json",
      ])
        .argument("[run]", RUN)
        .action(lazy(() => import("./show.js"))),
    )
    .addCommand(
      command("logs", "Show what a run did, step by step", [
        "cst compose logs",
        "cst compose logs fix-the-rounding --follow",
      ])
        .argument("[run]", RUN)
        .option("-f, --follow", "keep printing until the run ends")
        .action(lazy(() => import("./logs.js"))),
    )
    .addCommand(
      withRunOptions(
        withPublishOptions(
          command("resume", "Continue a run where it stopped", [
            "cst compose resume",
            "cst compose resume fix-the-rounding --max-cost 20",
            "cst compose resume fix-the-rounding --allow-test-changes 'test/**'",
            "cst compose resume fix-the-rounding --feedback",
            "cst compose resume fix-the-rounding.bundle",
          ]),
        )
          .argument(
            "[run]",
            "the run's id, a unique prefix of it, or a saved run's file (default: the latest unfinished)",
          )
          .option(
            "-m, --message <text>",
            "answer the developer's question, or ask for another round",
            onlyOnce,
          )
          .option("--feedback", "take the pull request's open comments and failed CI jobs into a new round")
          .option("--trust", TRUST)
          .option("--approve", "say yes to the approval that the run waits for")
          .option("--ignore <numbers>", 'dismiss these open findings, such as "1-3 5"')
          .option("--detach", "work in the background"),
      ).action(lazy(() => import("./resume.js"))),
    )
    .addCommand(
      command("stop", "Pause a working run, keeping its edits", [
        "cst compose stop",
        "cst compose stop fix-the-rounding",
      ])
        .argument("[run]", "the run's id or a unique prefix of it (default: the latest working)")
        .action(lazy(() => import("./stop.js"))),
    )
    .addCommand(
      command("rewind", "Take a run and its files back to before a step or a round", [
        "cst compose rewind",
        "cst compose rewind fix-the-rounding --round 2",
        "cst compose rewind add-export --step architect",
      ])
        .argument("[run]", RUN)
        .option("--step <step>", "a step's name or number (default: the last step or round)")
        .option("--round <n>", "a round's number", wholeNumber)
        .option("--force", "also take back commits and edits that are not the run's; they are set aside")
        .action(lazy(() => import("./rewind.js"))),
    )
    .addCommand(reportCommand())
    .addCommand(cleanCommand())
    .addCommand(saveCommand())
    .addCommand(loadCommand())
    .addCommand(joinCommand())
    .addCommand(
      command("compositions", "List the compositions and where each comes from", [
        "cst compose compositions",
      ]).action(lazy(() => import("./compositions.js"))),
    )
    .addCommand(
      command("eject", "Copy a composition or a role into the repository, to edit", [
        "cst compose eject full",
        "cst compose eject ralph --as strict",
        "cst compose eject reviewer --role",
      ])
        .argument("<composition>", "its name, or with --role a role's")
        .option("--as <name>", "give the copy another name")
        .option("--role", "copy a role's prompt")
        .option("--user", "copy to your own folder, for all your repositories")
        .action(lazy(() => import("./eject.js"))),
    )
    .addCommand(
      command("pane", "The tmux side pane of an interactive step", ["cst compose pane <socket>"])
        .argument("<socket>")
        .action(lazy(() => import("./pane.js"))),
      { hidden: true },
    );
}

function cleanCommand(): Command {
  return withRemovalOptions(
    command("clean", "Archive runs and remove their sandboxes, unless that would lose work", [
      "cst compose clean fix-the-rounding",
      "cst compose clean --completed",
      "cst compose clean --all --dry-run",
    ])
      .argument("[run]", "the run's id or a unique prefix of it")
      .option("--completed", "runs that ended verified or done")
      .option("--stale", "completed runs and paused ones")
      .option("--all", "every run that is not working"),
  ).action(lazy(() => import("./clean.js")));
}

function reportCommand(): Command {
  return command("report", "Show a run's cost, tokens and tools for each step and round", [
    "cst compose report",
    "cst compose report fix-rounding --html",
  ])
    .argument("[run]", "the run's name, or a unique start of it (default: the latest)")
    .option("--html", "write one HTML file (default: run-NAME.html)")
    .addOption(new Option("--text", "print text, as without --html").conflicts(["html", "json"]))
    .option("--out <file>", "write to this file, as HTML if its name ends in .html; - for stdout")
    .option("--no-redact", "keep secrets")
    .action(lazy(() => import("./report.js")));
}
