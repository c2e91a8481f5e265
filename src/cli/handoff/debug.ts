import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { openRepository } from "../../platform/repository.js";
import { receiptOf } from "../../runs/receipt.js";
import { beginInPlace, handBack } from "../../workflows/handoff/in-place.js";
import { handoffAllowing } from "../../workflows/handoff/lock.js";
import { concerns } from "../../workflows/handoff/preflight.js";
import { debug } from "../../workflows/handoff/runs.js";
import { watchRun } from "../compose/attend.js";
import { detach, isDetached } from "../compose/detach.js";
import { renderReceipt } from "../compose/receipt.js";
import { type CheckFlags, checksOf, type RunFlags, runOptions } from "../compose/run-flags.js";
import type { Context } from "../context.js";
import { renderHandoffProgress } from "./render.js";

interface Flags extends RunFlags, CheckFlags {
  message?: string;
  fresh?: boolean;
  inPlace?: boolean;
  blocked?: string;
}

export async function run(context: Context, flags: Flags) {
  const repository = await openRepository(context.cwd);
  if (flags.blocked !== undefined)
    return context.result(await handBack(repository, flags.blocked), renderHandoffProgress);
  if (flags.detach && !isDetached) return detach(context);
  for (const warning of await concerns(repository, handoffAllowing(repository, "debug"), "debug"))
    context.warn(warning);
  if (flags.inPlace)
    return context.result(await beginInPlace(repository), (now) =>
      renderHandoffProgress(now, `${now.brief}\n`, `The handoff is ${now.path}`),
    );

  const message = flags.message?.trim() || undefined;
  const request = { ...runOptions(flags), checks: checksOf(flags), fresh: flags.fresh, message };
  const fix = await watchRun(context, (frontend) => debug(repository, request, frontend));
  const result = { ...handoffProgress(readHandoff(repository.root)), ...receiptOf(repository, fix) };
  context.result(result, () => `\n${renderReceipt(result)}`);
}
