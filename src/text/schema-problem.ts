import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { nearest } from "./suggest.js";

/** The first thing wrong with a value that a person wrote. The message names the field. */
export function schemaProblem(schema: z.ZodType, error: z.ZodError) {
  const [issue] = error.issues;
  const path = (issue?.path ?? []).filter((part) => typeof part !== "symbol");
  if (issue?.code !== "unrecognized_keys") {
    const what = issue?.message.replace(/^Invalid (input|option): /, "");
    return { path, message: path.length > 0 ? `"${toDotPath(path)}": ${what}` : `${what}` };
  }
  const [key = ""] = issue.keys;
  const match = nearest(key, fieldNames(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })));
  const advice = match === undefined ? "" : match === key ? " in this place" : `; did you mean "${match}"?`;
  return {
    path: [...path, key],
    message: `"${toDotPath([...path, key])}" is not a known field${advice}`,
  };
}

function fieldNames(node: unknown): string[] {
  if (typeof node !== "object" || node === null) return [];
  const own = "properties" in node ? Object.keys(node.properties ?? {}) : [];
  return [...own, ...Object.values(node).flatMap(fieldNames)];
}
