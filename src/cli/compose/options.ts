import { Option } from "commander";
import type { CstCommand } from "../command.js";
import { collect, dollars, onlyOnce, wholeNumber } from "../command.js";

/** The flags of every command that drives a run. */
export function runFlags(target: CstCommand) {
  return target
    .option("--model <model>", "use this model instead of the routed one")
    .option("--allow-test-changes <glob>", "accept changes to these test files; repeatable", collect)
    .optionsGroup("Limits, over the whole run:")
    .option("--max-iterations <n>", "rounds of develop, check and review (default: 5)", wholeNumber)
    .option("--max-cost <usd>", "US dollars (default: 10)", dollars)
    .option("--max-time <duration>", "working time, such as 30m (default: 2h)")
    .option("--idle-timeout <duration>", "silence from an agent or a check (default: 15m)")
    .option("--wait", "sleep through a usage limit instead of pausing")
    .option("--allow-extra-usage", "go on when a subscription starts on paid extra usage")
    .optionsGroup("Options:");
}

export function publishFlags(target: CstCommand) {
  return target
    .option("--pr", "end by pushing the branch and opening or updating a draft pull request")
    .addOption(new Option("--pr-if-failed", "as --pr, and also when the run fails").implies({ pr: true }))
    .option("--no-pr", "push nothing, even where the run has a pr step");
}

/** The flags of every command that starts a run from a task. */
export function startFlags(target: CstCommand) {
  return target
    .use(publishFlags)
    .option("--task-file <file>", "read the task from a file, or from stdin with -", onlyOnce)
    .use(checkFlags("run no checks; the run can end done, never verified"))
    .option("--dry-run", "show the steps, models, prompts and checks; change and spend nothing")
    .option("--detach", "work in the background")
    .use(runFlags);
}

/** `--check`, and `--no-check` with this description. */
export function checkFlags(withoutThem: string) {
  const help = "a command that must pass; repeatable (default: from config or the project)";
  return (target: CstCommand) =>
    target.option("--check <command>", help, collect).option("--no-check", withoutThem);
}

export function roleFlags(target: CstCommand) {
  return target
    .option("--role <role>", "run one role, by name or as a prompt file")
    .option("--idea <text>", "have a role written for this purpose, and run it")
    .option("--skip-sandbox", "attend the roles in your own checkout")
    .option("--base <ref>", "start from this commit (default: the current one)");
}
