import { PassThrough } from "node:stream";
import { supervise } from "../../platform/process.js";
import { CstError } from "../../text/errors.js";
import { firstLine } from "../../text/text.js";
import { claudeEnvironment, findClaude } from "../program.js";
import { refuseOldClaude } from "../version.js";
import { type Checkout, settingsFiles, settingsText } from "./files.js";
import { NEUTRAL_ENV } from "./lock.js";
import { refuseLocks } from "./managed.js";
import {
  ASK_FOR_REPORT,
  FILE_SOURCES,
  noReport,
  reportReader,
  type SettingsReport,
  STREAM_FLAGS,
} from "./report.js";

// A start that only asks must not run the user's hooks, nor depend on their sandbox.
const QUIET = { disableAllHooks: true, sandbox: { enabled: false }, env: NEUTRAL_ENV };

const surveys = new Map<string, Promise<SettingsReport>>();

/**
 * Every source of settings in the user's checkout, as Claude Code itself reads them. It refuses those under which
 * no agent may run. It costs one start and no model call, and is repeated only when a file has changed.
 */
export function surveyClaude(checkout: Checkout): Promise<SettingsReport> {
  const files = Object.values(settingsFiles(checkout)).flat();
  const key = JSON.stringify([files, files.map(settingsText)]);
  const survey = surveys.get(key) ?? takeSurvey(checkout);
  surveys.set(key, survey);
  // The next task of a batch tries again.
  survey.catch(() => surveys.delete(key));
  return survey;
}

/** Starts Claude Code with these arguments only to ask for its settings. */
export async function askForReport(
  cwd: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<SettingsReport> {
  const reports: SettingsReport[] = [];
  const bare = ["--strict-mcp-config", "--tools=", "--no-session-persistence"];
  // At the end of its input, a Claude Code that still waits for an organization's settings exits with no answer.
  const input = new PassThrough();
  input.write(ASK_FOR_REPORT);
  const { output } = await supervise([findClaude(), ...STREAM_FLAGS, ...bare, ...args], {
    cwd,
    env,
    input,
    idleMs: 60_000,
    stderrOnly: true,
    onLine: reportReader((report) => {
      reports.push(report);
      input.end();
    }),
  });
  if (!reports[0]) throw noReport(firstLine(output) || "it printed nothing.");
  return reports[0];
}

export function describeError({ file, path, message }: SettingsReport["errors"][number]): string {
  return [file, path, message].filter(Boolean).join(": ");
}

async function takeSurvey(checkout: Checkout): Promise<SettingsReport> {
  // An old one may not understand the question.
  await refuseOldClaude(checkout.root);
  const report = await askForReport(checkout.root, ["--settings", JSON.stringify(QUIET)], {
    ...claudeEnvironment(),
    ...NEUTRAL_ENV,
  });
  refuseLocks(report);
  refuseLostDenials(report, checkout);
  return report;
}

/** For one wrongly typed value, Claude Code skips the whole file, and unattended it does not say so. */
function refuseLostDenials({ errors, sources }: SettingsReport, checkout: Checkout): void {
  const files = settingsFiles(checkout);
  const skipped = FILE_SOURCES.filter((source) => !sources[source]).flatMap((source) => files[source]);
  const error = errors.find(
    ({ file = "" }) =>
      skipped.includes(file) && /"den(y|ied)\w*"\s*:\s*\[\s*[^\s\]]/.test(settingsText(file) ?? ""),
  );
  if (!error) return;
  throw new CstError(
    "claude-settings",
    `Claude Code skips a settings file, and so your deny rules in it: ${describeError(error)}`,
    "Correct the file and try again.",
  );
}
