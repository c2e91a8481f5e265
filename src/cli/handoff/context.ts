import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { findRoot } from "../../platform/find-root.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";

/** This runs at the start of every conversation, so without a handoff it loads little. */
export async function run(context: Context) {
  const { CST_HOOK } = process.env;
  const notice = CST_HOOK && (await import("../privacy/unaliased.js")).answerHook(context.cwd, CST_HOOK);
  if (notice) return context.result(notice, JSON.stringify);
  // A resumed conversation already holds the handoff from its start.
  if (CST_HOOK === "resume" || CST_HOOK === "prompt") return;
  const handoff = readHandoff(findRoot(context.cwd) ?? context.cwd);
  const text =
    handoff.status === "no-handoff"
      ? ""
      : await (await import("../../workflows/handoff/context.js")).conversationContext(handoff);
  context.result({ ...handoffProgress(handoff), text }, () => printable(text));
}
