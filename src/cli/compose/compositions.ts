import { listCompositions } from "../../engine/plan/composition/load.js";
import { findRoot } from "../../platform/find-root.js";
import type { Context } from "../context.js";
import { table } from "../table.js";

export function run(context: Context): void {
  const compositions = listCompositions(findRoot(context.cwd) ?? context.cwd);
  for (const { error } of compositions) if (error) context.warn(error);
  context.result(compositions, (rows) =>
    table(rows, [
      { title: "name", text: ({ name }) => name },
      { title: "from", text: ({ source }) => source },
      {
        title: "steps",
        text: ({ steps, error }) => (error ? "(has a mistake)" : steps.join(", ")),
        shrink: true,
      },
      { title: "description", text: ({ description }) => description, shrink: true },
    ]),
  );
}
