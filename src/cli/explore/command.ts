import { type Command, InvalidArgumentError, Option } from "commander";
import { command, lazy, wholeNumber } from "../command.js";
import { statuslineCommand, usageCommand } from "./usage-command.js";

const SESSION = "a session's id, or a unique start of it (default: the latest)";

export function exploreCommand(): Command {
  return withServeOptions(
    command("explore", "See what Claude Code did and what it cost, in the browser or the terminal", [
      "cst explore",
      "cst explore usage --since 7d",
      "cst explore show 3f2a",
      'cst explore search "rate limit"',
    ]),
  )
    .addCommand(usageCommand())
    .addCommand(statuslineCommand())
    .addCommand(listCommand())
    .addCommand(showCommand())
    .addCommand(searchCommand())
    .addCommand(reportCommand())
    .addCommand(
      withServeOptions(
        command("serve", "Serve the explorer on this machine", [
          "cst explore serve",
          "cst explore serve 3f2a --port 8080",
        ]),
      ),
    );
}

function withServeOptions(base: Command): Command {
  return base
    .argument("[session]", "the session to open")
    .option("--port <number>", "the port; 0 for any free one (default: 3456 if it is free)", port)
    .option("--open", "open a browser (default: on a terminal)")
    .option("--no-open", "only print the link")
    .action(lazy(() => import("./serve.js")));
}

function listCommand(): Command {
  return withSessionFilters(
    command("list", "List sessions with their titles and costs", [
      "cst explore list --project .",
      "cst explore list --since 7d --sort cost",
    ]),
  ).action(lazy(() => import("./list.js")));
}

function showCommand(): Command {
  return command("show", "Sum up a session: cost, time, tasks, tools, files, subagents, context and waste", [
    "cst explore show",
    "cst explore show 3f2a --timeline | less -R",
  ])
    .argument("[session]", SESSION)
    .option("--all", "print every task, tool, file and subagent")
    .option("--timeline", "print the conversation instead")
    .option("--agent <id>", "print a subagent's conversation")
    .action(lazy(() => import("./show.js")));
}

function searchCommand(): Command {
  return withSessionFilters(
    command("search", "Find the sessions that hold a text", [
      'cst explore search "rate limit"',
      "cst explore search migrate --in prompt --project .",
    ]),
  )
    .argument("<text...>", "the exact words to look for")
    .addOption(
      new Option("--in <kind>", "look only in this kind of text").choices([
        "prompt",
        "reply",
        "thinking",
        "tool",
        "result",
      ]),
    )
    .option("--match-case", "tell upper case from lower")
    .option("--hits <count>", "the most matches to print for each session", wholeNumber, 3)
    .action(lazy(() => import("./search.js")));
}

function reportCommand(): Command {
  return command("report", "Write a session as one HTML file, with secrets redacted", [
    "cst explore report",
    "cst explore report 3f2a --out session.html",
  ])
    .argument("[session]", SESSION)
    .option("--out <file>", "where to write it; - for stdout (default: session-ID.html)")
    .option("--no-redact", "keep secrets")
    .action(lazy(() => import("./report.js")));
}

function withSessionFilters(base: Command): Command {
  return base
    .option("--project <name>", "one project, by name or folder")
    .option("--since <date>", "the first day: YYYY-MM-DD, today, yesterday, or 7d for the last seven days")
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
