import { InvalidArgumentError, Option } from "commander";
import type { CstCommand } from "../command.js";
import { command, wholeNumber } from "../command.js";

const TIMEZONE = "where days begin, such as Europe/Berlin (default: this machine's zone)";
const SINCE = "the first day: YYYY-MM-DD, today, yesterday, or 7d for the last seven days";
const TEXT_KINDS = ["prompt", "reply", "thinking", "tool", "result"];
const SESSION = "a session's id, or a unique start of it (default: the latest)";

export function exploreCommand() {
  return command("explore", "See what Claude Code did and what it cost, in the browser or the terminal", [
    "cst explore",
    "cst explore usage --since 7d",
    "cst explore show 3f2a",
    'cst explore search "rate limit"',
  ])
    .use(serving)
    .subcommands(
      usageCommand(),
      statuslineCommand(),
      listCommand(),
      showCommand(),
      searchCommand(),
      reportCommand(),
      command("serve", "Serve the explorer on this machine", [
        "cst explore serve",
        "cst explore serve 3f2a --port 8080",
      ]).use(serving),
    );
}

function serving(base: CstCommand) {
  return base
    .argument("[session]", "the session to open")
    .option("--port <number>", "the port; 0 for any free one (default: 3456 if it is free)", port)
    .option("--open", "open a browser (default: on a terminal)")
    .option("--no-open", "only print the link")
    .runs(() => import("./serve.js"));
}

function listCommand() {
  return command("list", "List sessions with their titles and costs", [
    "cst explore list --project .",
    "cst explore list --since 7d --sort cost",
  ])
    .use(sessionFilters)
    .runs(() => import("./list.js"));
}

function showCommand() {
  return command("show", "Sum up a session: cost, time, tasks, tools, files, subagents, context and waste", [
    "cst explore show",
    "cst explore show 3f2a --timeline | less -R",
  ])
    .argument("[session]", SESSION)
    .option("--all", "print every task, tool, file and subagent")
    .option("--timeline", "print the conversation instead")
    .option("--agent <id>", "print a subagent's conversation")
    .runs(() => import("./show.js"));
}

function searchCommand() {
  return command("search", "Find the sessions that hold a text", [
    'cst explore search "rate limit"',
    "cst explore search migrate --in prompt --project .",
  ])
    .use(sessionFilters)
    .argument("<text...>", "the exact words to look for")
    .addOption(new Option("--in <kind>", "look only in this kind of text").choices(TEXT_KINDS))
    .option("--match-case", "tell upper case from lower")
    .option("--hits <count>", "the most matches to print for each session", wholeNumber, 3)
    .runs(() => import("./search.js"));
}

function reportCommand() {
  return command("report", "Write a session as one HTML file, with secrets redacted", [
    "cst explore report",
    "cst explore report 3f2a --out session.html",
  ])
    .argument("[session]", SESSION)
    .option("--out <file>", "where to write it; - for stdout (default: session-ID.html)")
    .option("--no-redact", "keep secrets")
    .runs(() => import("./report.js"));
}

function sessionFilters(base: CstCommand) {
  return base
    .option("--project <name>", "one project, by name or folder")
    .option("--since <date>", SINCE)
    .option("--until <date>", "the last day")
    .addOption(
      new Option("--sort <order>", "which sessions come first").choices(["recent", "cost"]).default("recent"),
    )
    .option("-n, --limit <count>", "the most sessions to print (default: 20; all with --json)", wholeNumber)
    .addOption(new Option("--all", "print every session").conflicts("limit"));
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Expected a number from 0 to 65535.");
}

function usageCommand() {
  return command("usage", "Total Claude Code's tokens and cost, from its transcripts", [
    "cst explore usage --since 7d",
    "cst explore usage --by model --project .",
    "cst explore usage --by run",
    "cst explore usage --by month --csv > usage.csv",
  ])
    .addOption(
      new Option("--by <group>", "what each row is")
        .choices(["day", "week", "month", "block", "session", "project", "model", "run"])
        .default("day"),
    )
    .option("--since <date>", SINCE)
    .option("--until <date>", "the last day")
    .option("--project <name>", "one project, by name or folder")
    .option("--session <id>", "one session")
    .option("--timezone <zone>", TIMEZONE)
    .option("--no-history", "leave out transcripts that have been deleted")
    .addOption(new Option("--csv", "print CSV").conflicts("json").helpGroup("Output:"))
    .runs(() => import("./usage.js"));
}

function statuslineCommand() {
  return command("statusline", "Print one line of cost and context for Claude Code's status line", [
    'In ~/.claude/settings.json: "statusLine": { "type": "command", "command": "cst explore statusline" }',
    "cst explore statusline",
  ])
    .option("--timezone <zone>", TIMEZONE)
    .runs(() => import("./statusline.js"));
}
