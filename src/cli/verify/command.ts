import { collect, command } from "../command.js";

export function verifyCommand() {
  return command("verify", "Check the work in this checkout, whoever wrote it, without calling a model", [
    "cst verify",
    'cst verify --base main --check "npm test" --check "npm run lint"',
    "cst verify --allow-test-changes 'test/totals.test.js'",
  ])
    .option("--base <ref>", "where the work started (default: where this branch left the main branch)")
    .option(
      "--check <command>",
      "a command that must exit 0; repeatable (default: config, else detected)",
      collect,
    )
    .option("--allow-test-changes <glob>", "accept changes to the tests in these files; repeatable", collect)
    .runs(() => import("./run.js"));
}
