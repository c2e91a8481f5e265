import { readFileSync } from "node:fs";
import { packagePath } from "../../platform/paths.js";
import type { Context } from "../context.js";

export function run(context: Context, shell: string) {
  const script = readFileSync(packagePath("shell", `cst.${shell === "powershell" ? "ps1" : shell}`), "utf8");
  context.result({ shell, script }, () => script.trimEnd());
}
