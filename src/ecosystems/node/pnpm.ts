import { parse } from "yaml";
import * as z from "zod";

/** The folder patterns in a pnpm-workspace.yaml. A broken file has none: pnpm will name its fault. */
export function pnpmWorkspaces(text: string): string[] {
  const file: unknown = text && parse(text, { logLevel: "silent" });
  return z.object({ packages: z.array(z.string()) }).safeParse(file).data?.packages ?? [];
}
