import { text as readAll } from "node:stream/consumers";
import prettyMs from "pretty-ms";
import { formatUsageCost } from "../../explore/api/wording.js";
import { type Limit, recentSpend, type SessionStatus, sessionStatus } from "../../explore/usage/status.js";
import { CstError } from "../../text/errors.js";
import { isRecord, parseJson } from "../../text/json.js";
import type { MaybeText } from "../../text/text.js";
import { dotted, firstLine, formatUsd } from "../../text/text.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";
import { usageConfig } from "./usage-config.js";

type Recent = Awaited<ReturnType<typeof recentSpend>>;

export async function run(context: Context, { timezone }: { timezone?: string }) {
  let session: SessionStatus = {};
  try {
    session = sessionStatus(await readInput());
    const recent = await recentSpend(await usageConfig(context.cwd), timezone);
    context.result({ ...session, ...recent }, () =>
      line([...sessionParts(session), ...spendParts(session, recent)]),
    );
  } catch (error) {
    // Claude Code shows only the output of a command that succeeds.
    if (context.json || !(error instanceof CstError) || session.model === undefined) throw error;
    context.result(error, ({ message }) => line([...sessionParts(session), `cst: ${firstLine(message)}`]));
  }
}

async function readInput(): Promise<Record<string, unknown>> {
  const input = parseJson((process.stdin.isTTY ? "" : await readAll(process.stdin)).trim() || "{}");
  if (isRecord(input)) return input;
  throw new CstError(
    "input-invalid",
    "Standard input is not the JSON object that Claude Code gives a status line.",
    "See how to set it up: cst explore statusline --help",
  );
}

function sessionParts({ model, contextPercent, sessionCostUsd }: SessionStatus): MaybeText[] {
  return [
    model,
    contextPercent !== undefined && `context ${Math.round(contextPercent)}%`,
    sessionCostUsd !== undefined && `session ${formatUsd(sessionCostUsd)}`,
  ];
}

/** The plan's real limit, where Claude Code knows it, replaces the estimated block. */
function spendParts({ fiveHour, sevenDay }: SessionStatus, { today, block }: Recent): MaybeText[] {
  const left = (end?: string) =>
    end
      ? ` (${prettyMs(Math.max(60_000, Date.parse(end) - Date.now()), { unitCount: 2, hideSeconds: true })} left)`
      : "";
  const used = ({ usedPercent }: Limit) => `${Math.round(usedPercent)}%`;
  return [
    `today ${formatUsageCost(today)}`,
    fiveHour
      ? `5h ${used(fiveHour)}${left(fiveHour.resetsAt)}`
      : block && `block ${formatUsageCost(block)}${left(block.end)}`,
    sevenDay && `week ${used(sevenDay)}`,
  ];
}

function line(parts: MaybeText[]): string {
  return printable(dotted(parts)).replace(/\s/g, " ");
}
