import { setTimeout as sleep } from "node:timers/promises";
import prettyMs from "pretty-ms";
import type * as z from "zod";
import { AccountError } from "../../claude/account-errors.js";
import { halt } from "../../runs/halt.js";
import { CstError } from "../../text/errors.js";
import type { ActiveRun } from "../active-run.js";
import { awaitAllowance, awaitTurn, tightestBudget, waitForReset } from "./allowance.js";
import type { Assignment } from "./assignment.js";
import { attempt } from "./attempt.js";

/** On top of Claude Code's own retries. */
const BACKOFF_MS = [1000, 4000, 15_000];
const RATE_LIMIT_WAIT_MS = 60_000;

/**
 * Has a role do a piece of work, within the run's limits. The caller records what it learns. `answer` is undefined
 * when the role gave none that fits the schema.
 */
export async function askAgent<Schema extends z.ZodType>(
  run: ActiveRun,
  assignment: Assignment & { answerSchema: Schema },
) {
  const endTurn = await awaitTurn(run, assignment);
  return askUntilAnswered(run, assignment).finally(endTurn);
}

async function askUntilAnswered<Schema extends z.ZodType>(
  run: ActiveRun,
  assignment: Assignment & { answerSchema: Schema },
): Promise<{ answer: z.infer<Schema> | undefined; text: string }> {
  const idleTime = prettyMs(run.state.limits.idleMs);
  const { account } = run.frontend;
  const backoff = [...BACKOFF_MS];
  for (;;) {
    const leftUsd = await awaitAllowance(run, assignment);
    const ending = await attempt(run, assignment, assignment.answerSchema, leftUsd);
    // After an error, whatever was refused may be in the session's history, and would be refused again.
    if (["completed", "session-lost", "error"].includes(ending.kind)) run.stage({ type: "calls-closed" });
    switch (ending.kind) {
      case "completed":
        return { answer: assignment.answerSchema.safeParse(ending.answer).data, text: ending.text };
      case "aborted":
        throw run.signal.reason;
      case "held":
        break;
      case "budget":
        throw tightestBudget(run, assignment).exhausted;
      case "silent":
        throw halt("paused", "silent", `Claude Code was silent for ${idleTime}, the idle time limit.`);
      case "account": {
        const refusal = new AccountError(ending.message);
        if (account) account.refusal = refusal;
        throw refusal;
      }
      case "model":
        throw new CstError(
          "account",
          `Claude Code cannot use your account: ${ending.message}`,
          "Check the model's name, and that your account may use it.",
        );
      case "error":
        throw new CstError(
          "claude-failed",
          `Claude Code failed: ${ending.message}`,
          'Check that it works by itself: claude -p "hello"',
          1,
        );
      case "usage-limit":
        if (account) account.resetsAt = ending.resetsAt;
        await waitForReset(run, ending.resetsAt);
        break;
      case "rate-limit":
      case "transient":
      case "session-lost": {
        const limited = ending.kind === "rate-limit";
        const delay = backoff.shift() ?? (limited && run.consent.wait ? RATE_LIMIT_WAIT_MS : undefined);
        if (delay === undefined) {
          throw limited
            ? halt("paused", "usage-limit", `The API's rate limit was reached: ${ending.message}`)
            : halt("failed", "api-error", `The model could not be reached: ${ending.message}`);
        }
        run.emit("warn", `${ending.message} Trying again in ${prettyMs(delay)}.`, assignment.round);
        run.record();
        await sleep(delay, undefined, { signal: run.signal });
      }
    }
  }
}

/** Leaves the person's answer to a role's question as the run's note, or ends the run blocked. */
export async function passOnQuestion(run: ActiveRun, role: string, question: string): Promise<void> {
  const text = await run.ask(question, (person, signal) => person.answer(question, signal));
  if (!text) throw halt("blocked", "question", `The ${role} needs you: ${question}`);
  run.record({ type: "note-left", text });
}
