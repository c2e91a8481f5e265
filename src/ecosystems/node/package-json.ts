import { parse } from "jsonc-parser";
import * as z from "zod";
import { isRecord } from "../../text/json.js";

const table = z.record(z.string(), z.string().catch("")).catch({});
const list = z.array(z.string());

const packageSchema = z.object({
  name: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  scripts: table,
  workspaces: z.union([list, z.object({ packages: list }).transform(({ packages }) => packages)]).catch([]),
  bin: z.union([z.string(), table]).catch({}),
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
});
export type Package = z.infer<typeof packageSchema>;

/** What cst needs of a package.json. A broken field counts as absent: the package manager will name it. */
export function readPackage(text: string | undefined): Package {
  return packageSchema.parse(readJson(text));
}

export function readJson(text = ""): Record<string, unknown> {
  const value: unknown = parse(text.replace(/^\uFEFF/, ""));
  return isRecord(value) ? value : {};
}
