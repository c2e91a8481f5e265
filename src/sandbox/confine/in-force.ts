import type { Checkout } from "../../claude/settings/files.js";
import { inheritSettings } from "../../claude/settings/inherit.js";
import { managedWidening } from "../../claude/settings/managed.js";
import { describeError, readClaudeSettings } from "../../claude/settings/read.js";
import { detectConfinement } from "./level.js";

/**
 * How far an agent is confined, given both this machine and Claude Code's settings. Throws if it cannot be at all.
 * `reason` says why the level is not `os`, and `managed` how an administrator's settings change the confinement.
 */
export async function confinementInForce(checkout: Checkout) {
  const [machine, report] = await Promise.all([detectConfinement(), readClaudeSettings(checkout)]);
  const found = {
    ...machine,
    /** The user's own settings that agents do not get. */
    leftOut: inheritSettings(report, checkout, checkout.root).leftOut,
    /** Faults for which Claude Code skips a settings file. */
    invalid: report.errors.map((error) => `Claude Code cannot use ${describeError(error)}`),
  };
  if (machine.level === "rules") return { ...found, managed: [] };
  const { sandbox, network } = managedWidening(report);
  if (sandbox.length === 0)
    return { ...found, managed: network.map((each) => `The agent also reaches what ${each} allows.`) };
  const reason = `cst cannot override ${sandbox.join(", ")}, under which Claude Code's sandbox would not hold.`;
  return { ...found, level: "rules" as const, reason, managed: [reason] };
}
