import { InvalidArgumentError } from "commander";
import { collect, command } from "../command.js";

export function skillsCommand() {
  const add = 'cst skills add "Store money in cents" "Floats drift when totals are summed."';
  const search = 'cst skills search "order total is off by a penny"';
  return command("skills", "Keep lessons from earlier work, and see which ones a task would get", [
    add,
    search,
  ]).subcommands(
    command("list", "List the repository's skills and your own", ["cst skills list"]).runs(
      () => import("./list.js"),
    ),
    command("show", "Print one skill", ["cst skills show store-money"])
      .argument("<id>", "the skill's id, or a unique prefix")
      .runs(() => import("./show.js")),
    command("add", "Save a lesson as a skill", [add, "cst skills add --from notes.md --user"])
      .argument("[title]", "the lesson in one line")
      .argument("[lesson...]", "what to know, and what to do about it")
      .option("--from <file>", "read the lesson from a Markdown file, or from stdin with -")
      .option("--about <path>", "a file that the lesson is about; repeatable", collect)
      .option("--user", "keep it for all your projects, not in this repository")
      .runs(() => import("./add.js")),
    command("search", "Show the skills that a task would get in its prompt", [search])
      .argument("<query...>", "a task, in your own words")
      .runs(() => import("./search.js")),
    command("prune", "List skills that repeat another, were never used, or are about files that are gone", [
      "cst skills prune",
      "cst skills prune --remove",
      "cst skills prune --remove store-money",
    ])
      .argument("[id...]", "with --remove, the skills to archive (default: all that are listed)")
      .option("--remove", "move them to the archive")
      .option("--unused-days <days>", "how old an unused skill must be (default: config, else 30)", days)
      .runs(() => import("./prune.js")),
  );
}

function days(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of days.");
}
