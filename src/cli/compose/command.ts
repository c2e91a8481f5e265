import { Option } from "commander";
import { command, onlyOnce, wholeNumber } from "../command.js";
import { removalFlags } from "../sandbox/command.js";
import { publishFlags, roleFlags, runFlags, startFlags } from "./options.js";

const TRUST = "run a saved run's own commands, and believe its evidence and limits";
const RUN = "the run's id or a unique prefix of it (default: the latest)";

export function composeCommand() {
  const pane = command("pane", "The tmux side pane of an interactive step", ["cst compose pane <socket>"])
    .argument("<socket>")
    .runs(() => import("./pane.js"));
  return command("compose", "Turn a task into a verified branch", [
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
    .runs(() => import("./start.js"))
    .use(roleFlags)
    .use(startFlags)
    .subcommands(
      command("list", "List this repository's runs, newest first", [
        "cst compose list",
        "cst compose list --json",
      ]).runs(() => import("./list.js")),
      command("show", "Show a run's receipt", [
        "cst compose show",
        "cst compose show fix-the-rounding --json",
      ])
        .argument("[run]", RUN)
        .runs(() => import("./show.js")),
      command("logs", "Show what a run did, step by step", [
        "cst compose logs",
        "cst compose logs fix-the-rounding --follow",
      ])
        .argument("[run]", RUN)
        .option("-f, --follow", "keep printing until the run ends")
        .runs(() => import("./logs.js")),
      command("resume", "Continue a run where it stopped", [
        "cst compose resume",
        "cst compose resume fix-the-rounding --max-cost 20",
        "cst compose resume fix-the-rounding --allow-test-changes 'test/**'",
        "cst compose resume fix-the-rounding --feedback",
        "cst compose resume fix-the-rounding.bundle",
      ])
        .use(publishFlags)
        .argument(
          "[run]",
          "the run's id, a unique prefix of it, or a saved run's file (default: the latest unfinished)",
        )
        .option("-m, --message <text>", "answer the developer's question, or ask for another round", onlyOnce)
        .option("--feedback", "take the pull request's open comments and failed CI jobs into a new round")
        .option("--trust", TRUST)
        .option("--approve", "say yes to the approval that the run waits for")
        .option("--ignore <numbers>", 'dismiss these open findings, such as "1-3 5"')
        .option("--detach", "work in the background")
        .use(runFlags)
        .runs(() => import("./resume.js")),
      command("stop", "Pause a working run, keeping its edits", [
        "cst compose stop",
        "cst compose stop fix-the-rounding",
      ])
        .argument("[run]", "the run's id or a unique prefix of it (default: the latest working)")
        .runs(() => import("./stop.js")),
      command("rewind", "Take a run and its files back to before a step or a round", [
        "cst compose rewind",
        "cst compose rewind fix-the-rounding --round 2",
        "cst compose rewind add-export --step architect",
      ])
        .argument("[run]", RUN)
        .option("--step <step>", "a step's name or number (default: the last step or round)")
        .option("--round <n>", "a round's number", wholeNumber)
        .option("--force", "also take back commits and edits that are not the run's; they are set aside")
        .runs(() => import("./rewind.js")),
      reportCommand(),
      cleanCommand(),
      saveCommand(),
      loadCommand(),
      joinCommand(),
      command("compositions", "List the compositions and where each comes from", [
        "cst compose compositions",
      ]).runs(() => import("./compositions.js")),
      command("eject", "Copy a composition or a role into the repository, to edit", [
        "cst compose eject full",
        "cst compose eject ralph --as strict",
        "cst compose eject reviewer --role",
      ])
        .argument("<composition>", "its name, or with --role a role's")
        .option("--as <name>", "give the copy another name")
        .option("--role", "copy a role's prompt")
        .option("--user", "copy to your own folder, for all your repositories")
        .runs(() => import("./eject.js")),
    )
    .addCommand(pane, { hidden: true });
}

function cleanCommand() {
  return command("clean", "Archive runs and remove their sandboxes, unless that would lose work", [
    "cst compose clean fix-the-rounding",
    "cst compose clean --completed",
    "cst compose clean --all --dry-run",
  ])
    .argument("[run]", "the run's id or a unique prefix of it")
    .option("--completed", "runs that ended verified or done")
    .option("--stale", "completed runs and paused ones")
    .option("--all", "every run that is not working")
    .use(removalFlags)
    .runs(() => import("./clean.js"));
}

function reportCommand() {
  return command("report", "Show a run's cost, tokens and tools for each step and round", [
    "cst compose report",
    "cst compose report fix-rounding --html",
  ])
    .argument("[run]", "the run's name, or a unique start of it (default: the latest)")
    .option("--html", "write one HTML file (default: run-NAME.html)")
    .addOption(new Option("--text", "print text, as without --html").conflicts(["html", "json"]))
    .option("--out <file>", "write to this file, as HTML if its name ends in .html; - for stdout")
    .option("--no-redact", "keep secrets")
    .runs(() => import("./report.js"));
}

function saveCommand() {
  return command("save", "Write a run to one file, to resume on another machine", [
    "cst compose save fix-the-rounding",
    "cst compose save --all --out artifacts",
  ])
    .argument("[run]", "the run's id or a unique prefix of it (default: the latest)")
    .option("--all", "every run that still has its sandbox")
    .option("--out <path>", "a folder, or for one run a file ending in .bundle (default: here)")
    .option("--with-secrets", "save work that adds a secret too")
    .runs(() => import("./batch/save.js"));
}

function loadCommand() {
  return command("load", "Take saved runs into this repository, without resuming them", [
    "cst compose load fix-the-rounding.bundle",
    "cst compose load artifacts --trust",
  ])
    .argument("<paths...>", "saved runs, or folders of them")
    .option("--trust", TRUST)
    .runs(() => import("./batch/load.js"));
}

function joinCommand() {
  return command("join", "Join the receipts of a batch's shards into one report", [
    "cst compose join shard-1.json shard-2.json",
    "cst compose join artifacts --out report.md",
  ])
    .argument("<paths...>", "what cst compose --json printed: files, or folders of them")
    .option("--out <file>", "write the report as Markdown too")
    .option("--partial", "do not count the tasks of other shards as missing")
    .option("--github", "in GitHub Actions, also set outputs, annotations and the job summary")
    .runs(() => import("./batch/join.js"));
}
