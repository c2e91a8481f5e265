import { Option } from "commander";
import { CATEGORIES, COMPLEXITIES, INTENTS } from "../../core/route.js";
import { command } from "../command.js";

const AXES = ["category", "intent", "complexity"];

export function routeCommand() {
  return command("route", "Show which model a task would get, and why, without calling one", [
    'cst route "explain how this codebase handles state"',
    "cst route --task-file issue.md",
    "cst route --category bug --intent analyze --complexity systemic",
    "cst route --table",
  ])
    .argument("[task...]", "the task, in your own words")
    .option("--task-file <file>", "read the task from a file, or from stdin with -")
    .addOption(new Option("--category <category>", "the kind of work").choices(CATEGORIES))
    .addOption(new Option("--intent <intent>", "what is asked for").choices(INTENTS))
    .addOption(new Option("--complexity <complexity>", "how far it reaches").choices(COMPLEXITIES))
    .addOption(new Option("--table", "show the model for all 60 cells").conflicts(["taskFile", ...AXES]))
    .runs(() => import("./run.js"));
}
