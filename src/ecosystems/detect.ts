import type { Config } from "../platform/config/schema.js";
import { openProject } from "./project.js";
import { fromAll } from "./registry.js";

/** The checks that the manifests at `root` imply. */
export function detectChecks(root: string): string[] {
  const project = openProject(root);
  const found = fromAll(({ detect, lastResort }) => (lastResort ? [] : detect(project)));
  return found.length > 0 ? found : fromAll(({ detect, lastResort }) => lastResort && detect(project));
}

/** The checks that a run without `--check` would get. */
export function checksInForce(root: string, { checks }: Config) {
  return checks ? { checks, source: "from config" } : { checks: detectChecks(root), source: "detected" };
}
