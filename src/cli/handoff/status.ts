import { handoffTitle, openIssues } from "../../handoff/format/read.js";
import { handoffProgress, readHandoff } from "../../handoff/read.js";
import { findRoot, headBranch } from "../../platform/find-root.js";
import { clip, firstLine, plural } from "../../text/text.js";
import type { Context } from "../context.js";
import { renderHandoffProgress } from "./render.js";

/** This runs in shell prompts, so it starts no git and loads no schema. */
export function run(context: Context, { prompt }: { prompt?: boolean }) {
  const root = findRoot(context.cwd);
  const handoff = readHandoff(root ?? context.cwd);
  const { sections, fields, path } = handoff;
  const status = {
    ...handoffProgress(handoff),
    problem: handoff.problem ?? null,
    bug: handoffTitle(handoff) || null,
    branch: fields.branch ?? null,
    run: fields.run ?? fields.keptBy ?? null,
    pending: openIssues(handoff).length,
  };
  // For a shell's prompt, only the status is printed: the shell could run a `$(...)` in the user's text.
  if (prompt) return context.result(status, () => (status.status === "no-handoff" ? "" : status.status));

  const here = root && headBranch(root);
  if (here && fields.branch && fields.branch !== here)
    context.warn(`The handoff was started on ${fields.branch}, and you are on ${here}.`);
  const rows = {
    Bug: status.bug,
    Cause: firstLine(sections.rootCause),
    Question: firstLine(sections.question),
    Run: status.run,
    Pending: status.pending > 0 && plural(status.pending, "issue"),
  };
  context.result(status, () =>
    renderHandoffProgress(
      status,
      ...Object.entries(rows).map(([label, value]) => value && `${label.padEnd(9)}${clip(value, 100)}`),
      status.status !== "no-handoff" && `${"File".padEnd(9)}${path}`,
    ),
  );
}
