import { listCompositions } from "../../engine/plan/composition/load.js";
import { findRoot } from "../../platform/find-root.js";
import type { Context } from "../context.js";
import { printTable } from "../table.js";

export function run(context: Context) {
  const compositions = listCompositions(findRoot(context.cwd) ?? context.cwd);
  for (const { error } of compositions) if (error) context.warn(error);
  printTable(context, compositions, "", [
    { title: "name", text: ({ name }) => name },
    { title: "from", text: ({ source }) => source },
    { title: "steps", text: (row) => (row.error ? "(has a mistake)" : row.steps.join(", ")), shrink: true },
    { title: "description", text: ({ description }) => description, shrink: true },
  ]);
}
