import { Argument, Option } from "commander";
import type { CstCommand } from "../command.js";
import { collect, command } from "../command.js";
import { checkFlags, runFlags } from "../compose/options.js";

export function handoffCommand() {
  return command("handoff", "Take one piece of work from a bug to a verified fix and a lesson", [
    'cst handoff setup --bug "The total ignores a removed coupon"',
    "cst handoff suggest && cst handoff save && cst handoff debug",
    "cst handoff teardown --merge",
  ]).subcommands(
    command("setup", "Start a piece of work; a handoff that is there is archived", [
      'cst handoff setup --bug "The total ignores a removed coupon"',
      'cst handoff setup --bug "Login loops" --expected "It opens the dashboard" --files session.ts --protect src/billing',
    ])
      .option("--bug <text>", "what goes wrong")
      .option("--expected <text>", "what should happen")
      .option("--files <path...>", "files or folders that the fix may change; a bare name is looked up")
      .option("--entry <text>", "where the faulty path starts; repeatable", collect)
      .option("--protect <path...>", "files or folders that the fix must not touch")
      .runs(() => import("./setup.js")),
    command("status", "Show where the work stands and what to run next", [
      "cst handoff status",
      "PS1='$(cst handoff status --prompt) \\w $ '",
    ])
      .option("--prompt", "print only the status, or nothing where there is no handoff")
      .runs(() => import("./status.js")),
    command("suggest", "Have the root cause and the scope found, read-only", [
      "cst handoff suggest",
      'cst handoff suggest --message "It only happens with two coupons"',
    ])
      .option("-m, --message <text>", "answer a question, or steer the diagnosis")
      .option("--fresh", "start again instead of continuing a paused diagnosis")
      .option("--record", "call no model: take the root cause that is in the handoff")
      .use(diagnosisFlags)
      .runs(() => import("./diagnose.js"), "suggest"),
    command("save", "Checkpoint the handoff, and lock its root cause and scope", ["cst handoff save"]).runs(
      () => import("./save.js"),
    ),
    command("debug", "Have the fix made and verified in a sandbox, within the scope", [
      "cst handoff debug",
      'cst handoff debug --check "npm test" --max-cost 2',
      "cst handoff debug --in-place",
    ])
      .use(checkFlags("run no checks; the handoff is then never completed"))
      .option("-m, --message <text>", "more guidance for the developer")
      .option("--fresh", "start a new run instead of continuing a paused one")
      .option("--detach", "work in the background")
      .addOption(
        new Option(
          "--in-place",
          "call no model: begin a fix in this checkout, which cst verify completes",
        ).conflicts(["check", "blocked", "message", "detach"]),
      )
      .option("--blocked <question>", "call no model: give the fix up, for a new diagnosis")
      .use(runFlags)
      .runs(() => import("./debug.js")),
    command("teardown", "Archive finished work, keep its lesson and offer the merge", [
      "cst handoff teardown",
      "cst handoff teardown --merge",
    ])
      .use(closingFlags)
      .runs(() => import("./close.js"), "teardown"),
    command("flow", "Go from a task in your own words to an approved plan", [
      'cst handoff flow "Let users export their orders as CSV"',
      "cst handoff flow --task-file issue.md --yes && cst handoff debug",
    ])
      .argument("[task...]", "what to do; without it, the handoff's own task is planned")
      .option("--task-file <file>", "read the task from a file, or from stdin with -")
      .option("-m, --message <text>", "what to change in the plan")
      .use(diagnosisFlags)
      .runs(() => import("./flow.js")),
    command("rotate", "Close the work once the checks pass, and start the next pending issue", [
      "cst handoff rotate",
      "cst handoff rotate --merge",
    ])
      .use(closingFlags)
      .runs(() => import("./rotate.js")),
    command("kill", "Abandon the work; the handoff is archived and teaches nothing", [
      "cst handoff kill",
    ]).runs(() => import("./kill.js")),
    command("archives", "List, show or restore archived handoffs and checkpoints", [
      "cst handoff archives",
      "cst handoff archives the-total",
      "cst handoff archives the-total --restore",
    ])
      .argument("[id]", "an archive's id, or a unique start or end of it")
      .option("--restore", "make it the handoff again; the one that is there is archived")
      .runs(() => import("./archives.js")),
    command("preflight", "Say whether a step would be allowed now, and what looks wrong", [
      "cst handoff preflight debug",
    ])
      .addArgument(
        new Argument("[step]", "the step to ask about")
          .choices(["suggest", "save", "debug", "test", "teardown", "rotate"])
          .default("debug"),
      )
      .runs(() => import("./preflight.js")),
    command("experiment", "Run a command and keep its output for the next diagnosis", [
      "cst handoff experiment two-coupons -- npm test -- cart",
      "cst handoff experiment errors -- 'grep ERROR app.log | tail'",
    ])
      .argument("<name>", "what to call the experiment")
      .argument("<command...>", "after --, a program and its arguments, or one string for the shell")
      .runs(() => import("./experiment.js")),
    command("context", "Print the handoff and its skills for a conversation; nothing without a handoff", [
      "cst handoff context",
    ]).runs(() => import("./context.js")),
  );
}

function diagnosisFlags(target: CstCommand) {
  target.option("-y, --yes", "approve the result unread, as cst handoff save does").use(runFlags);
  // A diagnosis has no rounds and changes no tests.
  for (const option of target.options) {
    if (option.long === "--max-iterations" || option.long === "--allow-test-changes") option.hideHelp();
  }
}

function closingFlags(target: CstCommand) {
  return target
    .use(checkFlags("run no checks"))
    .option("--merge", "bring the fix over from its sandbox")
    .option("--no-merge", "leave the fix in its sandbox")
    .option("--lesson <text>", "the skill's text (default: the bug, its cause and the fix)")
    .option("--no-lesson", "write no skill");
}
