import { CstError } from "../../text/errors.js";
import { runCheckup } from "../../workflows/doctor/checkup.js";
import { fileIssue, findTracker } from "../../workflows/doctor/file-issue.js";
import { buildReport } from "../../workflows/doctor/report.js";
import type { Context } from "../context.js";
import { askYesNo } from "../prompts.js";

export async function showAndFile(
  context: Context,
  { repo, yes }: { repo?: string; yes?: boolean },
): Promise<void> {
  const tracker = findTracker(repo);
  const address = `${tracker.site}/${tracker.path}`;
  const report = buildReport(await runCheckup(context.cwd));
  context.note(`# ${report.title}\n\n${report.body}\n`);
  if (!yes && !context.interactive)
    throw new CstError(
      "needs-confirmation",
      "Nothing was filed.",
      `To file the text above in ${address}, add --yes.`,
    );
  const message = `File this in ${address}, where others can read it?`;
  const agreed = yes || (await askYesNo({ message, initialValue: false }));
  const url = agreed ? await fileIssue(tracker, report) : null;
  context.result({ ...report, url }, () => url ?? "Nothing was filed.");
}
