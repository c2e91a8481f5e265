import { Argument } from "commander";
import { command, wholeNumber } from "../command.js";

export function privacyCommand() {
  const add = 'cst privacy add AcmeLedger "Project Falcon"';
  const preview = "cst privacy preview src/ledger.ts";
  const run = "cst privacy run -- claude";
  return command("privacy", "Keep listed names and secrets from reaching the model", [
    add,
    preview,
    run,
  ]).subcommands(
    command("add", "List names that the model may see only as aliases", [
      add,
      "cst privacy add --from names.txt",
    ])
      .argument("[term...]", "a name, in any one of its spellings")
      .option("--from <file>", "read one term from each line of a file, or of stdin with -")
      .option("--user", "list them for all your projects, not in this repository")
      .runs(() => import("./add.js")),
    command("remove", "Stop aliasing names", ["cst privacy remove AcmeLedger"])
      .argument("<term...>", "a listed name")
      .runs(() => import("./remove.js")),
    command("scan", "Propose terms from the project's types and file names", [
      "cst privacy scan",
      "cst privacy scan --limit 10 --add",
    ])
      .option("--limit <count>", "how many to propose", wholeNumber, 50)
      .option("--add", "list the proposed terms")
      .runs(() => import("./scan.js")),
    command("map", "Show each term and its alias", ["cst privacy map"]).runs(() => import("./map.js")),
    command("preview", "Show a file or text as the model would see it", [
      preview,
      'cst privacy preview "Fix AcmeLedger"',
      "git diff | cst privacy preview",
    ])
      .argument("[file-or-text...]", "a file, or the text itself (default: stdin)")
      .runs(() => import("./preview.js")),
    command("run", "Start your own Claude Code conversation, with names and secrets replaced", [
      run,
      `${run} -p "Explain AcmeLedger"`,
    ])
      .argument("<command...>", "claude and its arguments")
      .passThroughOptions()
      .runs(() => import("./run.js")),
    command(
      "subscription",
      "Choose whether your Claude subscription login may go through cst's local proxy",
      ["cst privacy subscription allow"],
    )
      .addArgument(
        new Argument("[choice]", "without one, shows the choice in force").choices(["allow", "refuse"]),
      )
      .runs(() => import("./subscription.js")),
  );
}
