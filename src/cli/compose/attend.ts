import type { Frontend } from "../../engine/frontend.js";
import { EXIT_CODES } from "../../evidence/outcome.js";
import type { Repository } from "../../platform/repository.js";
import { receiptOf } from "../../runs/receipt.js";
import type { Run } from "../../runs/schema.js";
import type { Context } from "../context.js";
import { watchInterrupts } from "../interrupts.js";
import { canRedraw } from "../style.js";
import { announceReady } from "./detach.js";
import { plainView } from "./event-line.js";
import { renderReceipt } from "./receipt.js";

const STOPPED_EXIT_CODE = 143;
/** Someone who started a run this long ago has probably looked away. */
const BELL_AFTER_MS = 15_000;

type Work = (frontend: Frontend) => Promise<Run>;

/** Watches a run, then prints its receipt. */
export async function watchAndShowReceipt(
  context: Context,
  repository: Repository,
  work: Work,
): Promise<Run> {
  const run = await watchRun(context, work);
  context.result(receiptOf(repository, run), (receipt) => `\n${renderReceipt(receipt)}`);
  return run;
}

/** Shows a run while it works, answers its questions and sets the exit code. Prints no result. */
export async function watchRun(context: Context, work: Work): Promise<Run> {
  const started = Date.now();
  const interrupts = watchInterrupts();
  const live = canRedraw();
  const view = live ? (await import("./live-view.js")).liveView() : plainView();
  const terminal = context.interactive
    ? (await import("./person.js")).atTerminal(view, () => interrupts.interrupt("SIGINT"))
    : { onEvent: view.show };
  let run: Run;
  try {
    run = await work({ ...terminal, onReady: announceReady, signal: interrupts.signal });
  } finally {
    view.pause();
    interrupts.release();
    process.exitCode = interrupts.exitCode();
  }
  const { outcome = "failed", code } = run.ending ?? {};
  if (context.interactive && code !== "interrupted" && Date.now() - started > BELL_AFTER_MS)
    process.stderr.write("\x07");
  process.exitCode =
    code === "interrupted" || code === "stopped"
      ? (interrupts.exitCode() ?? STOPPED_EXIT_CODE)
      : EXIT_CODES[outcome];
  return run;
}
