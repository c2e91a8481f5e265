import { PassThrough } from "node:stream";
import { supervise } from "../../platform/process.js";
import { CstError } from "../../text/errors.js";
import { firstLine } from "../../text/text.js";
import { claudeEnvironment, findClaude, refuseOldClaude } from "../program.js";
import { type Checkout, settingsFiles, settingsText } from "./files.js";
import { refuseManagedOverrides } from "./managed.js";
import { NEUTRAL_ENV } from "./merge.js";
import {
  ASK_FOR_REPORT,
  FILE_SOURCES,
  noReport,
  reportReader,
  type SettingsReport,
  STREAM_FLAGS,
} from "./report.js";

// Claude Code is started only to report its settings, so it must not run the user's hooks or need their sandbox to
// work.
const QUIET = { disableAllHooks: true, sandbox: { enabled: false }, env: NEUTRAL_ENV };

const cachedReports = new Map<string, Promise<SettingsReport>>();

/**
 * Every source of settings in the user's checkout, as Claude Code itself reads them. Throws if no agent may run
 * under them. It costs one start of Claude Code and no model call, and is cached until a settings file changes.
 */
export function readClaudeSettings(checkout: Checkout): Promise<SettingsReport> {
  const files = Object.values(settingsFiles(checkout)).flat();
  const key = JSON.stringify([files, files.map(settingsText)]);
  const report = cachedReports.get(key) ?? askAndCheck(checkout);
  cachedReports.set(key, report);
  // The next task of a batch tries again.
  report.catch(() => cachedReports.delete(key));
  return report;
}

/** Starts Claude Code with these arguments only to ask for its settings. `onReport` gets them before it has exited. */
export async function askForReport(
  cwd: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  onReport?: (report: SettingsReport) => void,
): Promise<SettingsReport> {
  const reports: SettingsReport[] = [];
  const bare = ["--strict-mcp-config", "--tools=", "--no-session-persistence"];
  // The input stays open until the answer comes: a Claude Code that is still fetching an organisation's settings
  // would exit without one.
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
      onReport?.(report);
    }),
  });
  if (!reports[0]) throw noReport(firstLine(output) || "it printed nothing.");
  return reports[0];
}

export function describeError({ file, path, message }: SettingsReport["errors"][number]): string {
  return [file, path, message].filter(Boolean).join(": ");
}

async function askAndCheck(checkout: Checkout): Promise<SettingsReport> {
  // An old Claude Code may not understand the request.
  await refuseOldClaude(checkout.root);
  const env = { ...claudeEnvironment(), ...NEUTRAL_ENV };
  // Claude Code spends a third of its time on exiting, which a run need not wait for.
  const report = await new Promise<SettingsReport>((resolve, reject) => {
    askForReport(checkout.root, ["--settings", JSON.stringify(QUIET)], env, resolve).catch(reject);
  });
  refuseManagedOverrides(report);
  refuseSkippedDenyRules(report, checkout);
  return report;
}

/** Unattended, Claude Code silently skips a whole file, deny rules included, over one value of the wrong type. */
function refuseSkippedDenyRules({ errors, sources }: SettingsReport, checkout: Checkout): void {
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
