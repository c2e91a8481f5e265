import { Option } from "commander";
import { command } from "../command.js";

const SETTING = "its name, with dots between the levels";
const USER = "change your own config, for all projects, not the repository's";

export function configCommand() {
  return command("config", "Read and change settings, and see where each value comes from", [
    "cst config list",
    "cst config set maxCost 3",
    'cst config set checks --add "npm run lint"',
  ]).subcommands(
    command("list", "List every setting with its value and source", [
      "cst config list",
      "cst config list --changed --json",
    ])
      .option("--changed", "only those that a config file sets")
      .runs(() => import("./list.js")),
    command("get", "Print one setting's value; its source goes to stderr", [
      "cst config get maxCost",
      "cst config get roles.reviewer.model --json",
    ])
      .argument("<setting>", SETTING)
      .runs(() => import("./get.js")),
    command("set", "Change one setting, keeping the file's comments and layout", [
      "cst config set maxCost 3",
      "cst config set roles.reviewer.model opus --user",
      'cst config set checks "npm run lint" "npm test"',
      "cst config set protect --add migrations/",
    ])
      .argument("<setting>", SETTING)
      .argument("<value...>", "the value; for a list, each item; for a group, JSON")
      .option("--user", USER)
      .option("--add", "add these items to the list")
      .addOption(new Option("--remove", "take these items out of the list").conflicts("add"))
      .runs(() => import("./change.js"), "set"),
    command("unset", "Take a setting out of a config file", [
      "cst config unset maxCost",
      "cst config unset model --user",
    ])
      .argument("<setting>", SETTING)
      .option("--user", USER)
      .runs(() => import("./change.js"), "unset"),
  );
}
