import { openRepository } from "../../platform/repository.js";
import { findSandbox } from "../../sandbox/find.js";
import { asParagraphs, clip, plural } from "../../text/text.js";
import { type Audit, auditSandbox } from "../../workflows/sandboxes/audit.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";
import { table } from "../table.js";

export async function run(context: Context, query: string | undefined, { all = false }) {
  const repository = await openRepository(context.cwd);
  context.result(await auditSandbox(repository, findSandbox(repository, query), all), render);
}

function render({ name, log, calls, denied, sessions, tools, entries }: Audit): string {
  if (calls === 0) return `The guard has seen no tool call in ${name}.`;
  const lines = entries.map(({ time, tool, subject, decision, reason }) => {
    const call = `${age(time)} ago  ${printable(`${tool}  ${clip(subject.replace(/\s+/g, " "), 200)}`)}`;
    return decision === "pass"
      ? `  ${call}`
      : `${style.red("✗")} ${call}\n    ${style.dim(printable(reason ?? ""))}`;
  });
  return asParagraphs([
    `${name}: ${plural(calls, "tool call")} in ${plural(sessions, "session")}, ${denied} denied.`,
    table(tools, [
      { title: "tool", text: ({ tool }) => tool },
      { title: "calls", text: (row) => String(row.calls), align: "right" },
      { title: "denied", text: (row) => String(row.denied), align: "right" },
    ]),
    lines.join("\n"),
    style.dim(`Log: ${printable(log)}`),
  ]);
}
