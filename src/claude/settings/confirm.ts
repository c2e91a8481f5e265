import { CstError } from "../../text/errors.js";
import { valueAt } from "../../text/json.js";
import { managedRefusal, managedWidening, refuseManagedOverrides } from "./managed.js";
import { describeError } from "./read.js";
import { FILE_SOURCES, type Settings, type SettingsReport } from "./report.js";
import { describeWidening, splitWidening } from "./widening.js";

/** Variables that must have cst's value where it gives one, and what another value would do. */
const RELIED_ON = {
  ANTHROPIC_BASE_URL: "would send requests round cst's proxy",
  CLAUDE_CODE_SHELL_PREFIX: "would let the shell's output go round cst's redactor",
};

/** Throws unless the Claude Code that gave this report is confined as cst's `settings` say. */
export function confirmSettings(report: SettingsReport, settings: Settings): void {
  const { sources, effective, errors } = report;
  refuseManagedOverrides(report);
  if (!sources.flag) {
    throw new CstError(
      "claude-settings",
      `Claude Code rejects the settings that confine the agent: ${errors.map(describeError).join("; ")}`,
      "Correct that value if it is from your config (`sandbox`, or a role's `tools`). Otherwise update cst.",
    );
  }
  for (const [name, effect] of Object.entries(RELIED_ON)) {
    const own = valueAt(settings, ["env", name]);
    if (own && own !== valueAt(effective, ["env", name])) throw managedRefusal(`env.${name}`, effect);
  }
  const [opened] = [
    ...FILE_SOURCES.flatMap((source) =>
      splitWidening(sources[source] ?? {}, source).widening.map(
        (each) => `${describeWidening(each)} in the ${source} settings`,
      ),
    ),
    ...(valueAt(settings, ["sandbox", "enabled"]) ? managedWidening(report).sandbox : []),
  ];
  if (opened) {
    throw new CstError(
      "claude-settings",
      `Claude Code's settings changed during the run: ${opened} would widen the sandbox.`,
      "Try again, and cst will take the change into account.",
    );
  }
}
