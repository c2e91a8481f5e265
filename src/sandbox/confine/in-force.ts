import type { Checkout } from "../../claude/settings/files.js";
import { inheritSettings } from "../../claude/settings/inherit.js";
import { managedWidening } from "../../claude/settings/managed.js";
import { describeError, readClaudeSettings } from "../../claude/settings/read.js";
import type { ConfinementLevel } from "../../evidence/evidence.js";
import { detectConfinement } from "./level.js";

export interface InForce {
  level: ConfinementLevel;
  /** Why the level is not `os`. */
  reason?: string;
  /** How an administrator's settings change the confinement. */
  managed: string[];
  /** The user's own settings that agents do not get. */
  leftOut: string[];
  /** Faults for which Claude Code skips a settings file. */
  invalid: string[];
}

/** How far an agent is confined, given both this machine and Claude Code's settings. Throws if it cannot be at all. */
export async function confinementInForce(checkout: Checkout): Promise<InForce> {
  const [machine, report] = await Promise.all([detectConfinement(), readClaudeSettings(checkout)]);
  const own = {
    leftOut: inheritSettings(report, checkout, checkout.root).leftOut,
    invalid: report.errors.map((error) => `Claude Code cannot use ${describeError(error)}`),
  };
  if (machine.level === "rules") return { ...machine, ...own, managed: [] };
  const { sandbox, network } = managedWidening(report);
  if (sandbox.length === 0)
    return {
      level: "os",
      ...own,
      managed: network.map((each) => `The agent also reaches what ${each} allows.`),
    };
  const reason = `cst cannot override ${sandbox.join(", ")}, under which Claude Code's sandbox would not hold.`;
  return { level: "rules", reason, ...own, managed: [reason] };
}
