import { Option } from "commander";
import { collect, command } from "../command.js";

export function initCommand() {
  const description = "Set this repository up: checks, scaffold.md and the slash commands; safe to repeat";
  const unlink = new Option("--unlink", "only take the slash commands out of Claude Code");
  return command("init", description, [
    "cst init",
    'cst init --check "make lint" --check "make test"',
    "cst init --import",
    "cst init --unlink",
  ])
    .option("--check <command>", "save this as a check, in place of the detected ones; repeatable", collect)
    .option("--refresh", "write .cst/scaffold.md anew; the old one is archived")
    .option("--import", "take over what claudart or claude-skill-tools has for this repository, unasked")
    .option("--no-import", "do not look for either")
    .option("--workspace <folder>", "claudart's workspace, if its registry does not lead there")
    .option("--no-link", "do not add the slash commands to Claude Code")
    .addOption(unlink.conflicts(["check", "refresh", "import", "workspace", "link"]))
    .runs(() => import("./run.js"));
}
