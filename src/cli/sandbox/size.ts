import { openRepository } from "../../platform/repository.js";
import { findSandbox } from "../../sandbox/find.js";
import { loadSandboxes } from "../../sandbox/record.js";
import { measureSandboxes } from "../../workflows/sandboxes/size.js";
import type { Context } from "../context.js";
import { table } from "../table.js";
import { NONE_YET } from "./state.js";

const UNITS = ["KB", "MB", "GB", "TB"];

export async function run(context: Context, query: string | undefined) {
  const repository = await openRepository(context.cwd);
  const { sandboxes, problems } =
    query === undefined
      ? loadSandboxes(repository)
      : { sandboxes: [findSandbox(repository, query)], problems: [] };
  for (const problem of problems) context.warn(problem);
  context.result(await measureSandboxes(sandboxes), (sizes) => {
    if (sizes.length === 0) return NONE_YET;
    const total = { name: "total", worktree: "", bytes: sizes.reduce((sum, { bytes }) => sum + bytes, 0) };
    return table(sizes.length > 1 ? [...sizes, total] : sizes, [
      { title: "sandbox", text: ({ name }) => name },
      { title: "size", text: ({ bytes }) => formatBytes(bytes), align: "right" },
      { title: "folder", text: ({ worktree }) => worktree, shrink: true },
    ]);
  });
}

function formatBytes(bytes: number): string {
  const power = Math.min(Math.max(1, Math.floor(Math.log2(bytes) / 10)), UNITS.length);
  return `${(bytes / 1024 ** power).toFixed(power > 1 ? 1 : 0)} ${UNITS[power - 1]}`;
}
