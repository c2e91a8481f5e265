import { Argument, type Command } from "commander";
import { command, lazy, wholeNumber } from "../command.js";

export function privacyCommand(): Command {
  const add = 'cst privacy add AcmeLedger "Project Falcon"';
  const preview = "cst privacy preview src/ledger.ts";
  const run = "cst privacy run -- claude";
  return command("privacy", "Keep listed names and secrets from reaching the model", [add, preview, run])
    .addCommand(
      command("add", "List names that the model may see only as aliases", [
        add,
        "cst privacy add --from names.txt",
      ])
        .argument("[term...]", "a name, in any one of its spellings")
        .option("--from <file>", "read one term from each line of a file, or of stdin with -")
        .option("--user", "list them for all your projects, not in this repository")
        .action(lazy(() => import("./add.js"))),
    )
    .addCommand(
      command("remove", "Stop aliasing names", ["cst privacy remove AcmeLedger"])
        .argument("<term...>", "a listed name")
        .action(lazy(() => import("./remove.js"))),
    )
    .addCommand(
      command("scan", "Propose terms from the project's types and file names", [
        "cst privacy scan",
        "cst privacy scan --limit 10 --add",
      ])
        .option("--limit <count>", "how many to propose", wholeNumber, 50)
        .option("--add", "list the proposed terms")
        .action(lazy(() => import("./scan.js"))),
    )
    .addCommand(
      command("map", "Show each term and its alias", ["cst privacy map"]).action(
        lazy(() => import("./map.js")),
      ),
    )
    .addCommand(
      command("preview", "Show a file or text as the model would see it", [
        preview,
        'cst privacy preview "Fix AcmeLedger"',
        "git diff | cst privacy preview",
      ])
        .argument("[file-or-text...]", "a file, or the text itself (default: stdin)")
        .action(lazy(() => import("./preview.js"))),
    )
    .addCommand(
      command("run", "Start your own Claude Code conversation, with names and secrets replaced", [
        run,
        `${run} -p "Explain AcmeLedger"`,
      ])
        .argument("<command...>", "claude and its arguments")
        .passThroughOptions()
        .action(lazy(() => import("./run.js"))),
    )
    .addCommand(
      command(
        "subscription",
        "Choose whether your Claude subscription login may go through cst's local proxy",
        ["cst privacy subscription allow"],
      )
        .addArgument(
          new Argument("[choice]", "without one, shows the choice in force").choices(["allow", "refuse"]),
        )
        .action(lazy(() => import("./subscription.js"))),
    );
}
