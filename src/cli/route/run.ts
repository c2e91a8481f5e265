import { classify } from "../../core/classify.js";
import { CELLS, type Cell, overrideFor, type RouteOverrides, route } from "../../core/route.js";
import { loadCachedConfig } from "../../platform/config/cached.js";
import { findRoot } from "../../platform/find-root.js";
import { bothGiven, usageError } from "../../text/errors.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";

interface RouteOptions extends Partial<Cell> {
  taskFile?: string;
  table?: boolean;
}

const AXES = ["category", "intent", "complexity"] as const;

export async function run(context: Context, words: string[], options: RouteOptions) {
  const overrides = (await loadCachedConfig(findRoot(context.cwd)))?.routes ?? {};
  if (options.table) {
    if (words.length > 0) throw bothGiven("a task", "--table");
    const { renderGrid } = await import("./grid.js");
    const rows = CELLS.map((cell) => ({ ...cell, model: route(cell, overrides) }));
    return context.result(rows, () => renderGrid(overrides));
  }
  if (options.taskFile !== undefined && words.length > 0) throw bothGiven("a task", "--task-file");
  const text =
    options.taskFile === undefined
      ? words.join(" ")
      : await (await import("../read-input.js")).readTaskFile(options.taskFile);
  const task = text.trim();
  const missing = AXES.filter((axis) => options[axis] === undefined);
  if (!task && missing.length > 0) {
    throw usageError(
      missing.length === AXES.length
        ? "There is no task to route."
        : `Without a task, ${missing.map((axis) => `--${axis}`).join(" and ")} must be given too.`,
      'Give a task, as in cst route "why is checkout slow", or see every cell: cst route --table',
    );
  }
  context.result(decide(task, options, overrides), ({ model, reasons, ...cell }) =>
    [
      `${style.bold(printable(model))}  ${AXES.map((axis) => cell[axis]).join(" × ")}`,
      ...reasons.map((reason) => `  ${printable(reason)}`),
    ].join("\n"),
  );
}

/** The task's cell, with any axis that a flag gives in place of the classifier's. */
function decide(task: string, given: Partial<Cell>, overrides: RouteOverrides) {
  const found = classify(task);
  const { category = found.category, intent = found.intent, complexity = found.complexity } = given;
  const cell = { category, intent, complexity };
  const reasons = AXES.map((axis, position) =>
    given[axis] ? `${given[axis]}: given by --${axis}` : (found.reasons[position] ?? ""),
  );
  const model = route(cell, overrides);
  const override = overrideFor(cell, overrides);
  const source = override
    ? `routes["${override.pattern}"] in config`
    : `the model for ${complexity} ${intent}`;
  return { ...cell, model, reasons: [...reasons, `${model}: ${source}`] };
}
