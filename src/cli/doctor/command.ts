import { command } from "../command.js";

export function doctorCommand() {
  return command("doctor", "Check this machine and repository, and give the fix for each problem", [
    "cst doctor",
    "cst doctor --report > report.md",
    "cst doctor --file-issue --repo OWNER/NAME",
  ])
    .option("--report", "print a redacted summary of the set-up and the logs, for a bug report")
    .option("--file-issue", "show that summary, then file it as a GitHub issue with your gh")
    .option("--repo <repository>", "where to file it, as OWNER/NAME or a URL")
    .option("-y, --yes", "file it without asking")
    .runs(() => import("./run.js"));
}
