import { confinementInForce } from "../sandbox/confine/in-force.js";
import type { ActiveRun } from "./active-run.js";
import { refuseUnguarded } from "./agent/audited.js";

const EARLIER_RULES = "Earlier calls of this run had no OS sandbox.";

/** Settles the level of confinement for the calls to come, and says what the user would not expect of it. */
export async function noteConfinement(run: ActiveRun): Promise<void> {
  const { state } = run;
  refuseUnguarded(state);
  const { level, reason, managed, leftOut, invalid } = await confinementInForce(run.repository);
  const hasSpent = state.calls.some(({ spend }) => spend.requests > 0);
  const earlier = hasSpent ? (state.confinementNotes ?? []) : [];
  const rose = hasSpent && state.confinement === "rules" && level === "os";
  const confinementNotes = [...new Set([...earlier, ...(rose ? [EARLIER_RULES] : []), ...managed])];
  run.stage({ type: "updated", fields: { confinement: level, confinementNotes } });
  const limited = `No OS sandbox, so the agent's shell is limited to the checks and read-only commands. ${reason}`;
  for (const warning of [...(reason ? [limited] : managed), ...invalid]) run.emit("warn", warning);
  for (const note of leftOut) run.emit("info", note);
}
