import { join } from "node:path";
import { quote } from "shlex";
import * as z from "zod";
import { writeScratch } from "../platform/files.js";
import { tailFile } from "../platform/tail-file.js";
import { isRecord, parseJson } from "../text/json.js";
import type { Session } from "./session.js";
import type { Settings } from "./settings/report.js";
import type { RateLimitInfo } from "./stream.js";

const statusSchema = z.object({
  cost: z.object({ total_cost_usd: z.number() }),
  rate_limits: z
    .record(z.string(), z.object({ used_percentage: z.number(), resets_at: z.number() }).partial())
    .default({}),
});

/**
 * An interactive Claude Code tells only its status line how full a subscription's windows are. This gives a session
 * whose status line keeps what it is told, and then shows what the user's own would.
 */
export function withKeptStatus(session: Session, { statusLine }: Settings): Session {
  const users = isRecord(statusLine) ? statusLine : {};
  const file = statusFile(session);
  writeScratch(file, "");
  const print = `printf '%s\\n' "$cst_status"`;
  const lines = [`cst_status=$(cat)`, `${print} >>${quote(file)}`];
  if (users.command) lines.push(`${print} | {`, String(users.command), "}");
  const own = { ...users, type: "command", command: lines.join("\n") };
  return { ...session, settings: { ...session.settings, statusLine: own } };
}

/**
 * Gives a function that reads on in such a session's status, and reports each reply that came while a window was
 * full. Without extra usage, the request would have been refused.
 */
export function tailExtraUsage(session: Session, onExtraUsage: (info: RateLimitInfo) => void): () => void {
  let costUsd = 0;
  return tailFile(statusFile(session), (line) => {
    const status = statusSchema.safeParse(parseJson(line)).data;
    if (!status) return;
    const isReply = status.cost.total_cost_usd > costUsd;
    costUsd = status.cost.total_cost_usd;
    const { five_hour, seven_day } = status.rate_limits;
    const full = [five_hour, seven_day].filter((window) => (window?.used_percentage ?? 0) >= 100);
    if (!isReply || full.length === 0) return;
    const resetsAt = Math.max(...full.map((window) => window?.resets_at ?? 0));
    onExtraUsage({ status: "rejected", isUsingOverage: true, resetsAt });
  });
}

function statusFile({ scratchDir }: Session): string {
  return join(scratchDir, "status.jsonl");
}
