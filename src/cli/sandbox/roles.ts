import { listRoles } from "../../engine/plan/roles.js";
import { findRoot } from "../../platform/find-root.js";
import type { Context } from "../context.js";
import { printTable } from "../table.js";

export function run(context: Context) {
  printTable(context, listRoles(findRoot(context.cwd) ?? context.cwd), "", [
    { title: "role", text: ({ name }) => name },
    { title: "from", text: ({ source }) => source },
    { title: "access", text: ({ access }) => access },
    { title: "description", text: ({ description }) => description, shrink: true },
  ]);
}
