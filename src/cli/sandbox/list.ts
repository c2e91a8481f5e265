import { openRepository } from "../../platform/repository.js";
import { formatUsd } from "../../text/text.js";
import { listSandboxes } from "../../workflows/sandboxes/list.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { printTable } from "../table.js";
import { NONE_YET, paintState } from "./state.js";

export async function run(context: Context) {
  const { sandboxes, problems } = await listSandboxes(await openRepository(context.cwd));
  for (const problem of problems) context.warn(problem);
  const count = (value: number) => (value > 0 ? String(value) : "-");
  printTable(context, sandboxes, NONE_YET, [
    { title: "sandbox", text: ({ name }) => name, shrink: true },
    { title: "state", text: ({ state }) => state, paint: (text, { state }) => paintState(text, state) },
    { title: "dirty", text: ({ uncommitted }) => count(uncommitted.length), align: "right" },
    { title: "ahead", text: ({ ahead }) => count(ahead), align: "right" },
    { title: "behind", text: ({ behind }) => count(behind), align: "right" },
    { title: "merged", text: ({ merged }) => (merged ? "yes" : "-") },
    { title: "age", text: ({ createdAt }) => age(createdAt), align: "right" },
    {
      title: "cost",
      text: ({ runs, costUsd }) => (runs.length > 0 || costUsd > 0 ? formatUsd(costUsd) : "-"),
      align: "right",
    },
    { title: "base", text: ({ against }) => against, shrink: true },
    { title: "task", text: ({ task }) => task ?? "", shrink: true },
  ]);
}
