import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import * as z from "zod";
import { usageError } from "../../../text/errors.js";
import { readObject } from "./item.js";

export interface Workspace {
  folder: string;
  /** Holds the registry and the knowledge that all projects share. */
  top: string;
  name: string;
  sensitive?: boolean;
}

const entrySchema = z.object({
  name: z.string(),
  projectRoot: z.string(),
  workspacePath: z.string().optional(),
  sensitivityMode: z.boolean().optional(),
});

/** The claudart workspace in `given`, else the one that is registered for `root`. */
export function findWorkspace(root: string, given: string | undefined): Workspace | undefined {
  const top = given ? dirname(given) : claudartHome();
  const { workspaces } = readObject(join(top, "registry.json"));
  const listed: unknown[] = Array.isArray(workspaces) ? workspaces : [];
  const entries = listed.flatMap((each) => entrySchema.safeParse(each).data ?? []);
  const name = basename(given ?? root);
  const named = entries.find((each) => each.name === name);
  if (given) return { folder: given, top, name, sensitive: named?.sensitivityMode };

  const linked = entries.find(
    ({ projectRoot }) => existsSync(projectRoot) && realpathSync(projectRoot) === root,
  );
  // A project that was moved is known by its name, unless that name is another project's.
  const entry = linked ?? (named && !existsSync(named.projectRoot) ? named : undefined);
  const folder =
    entry && [entry.workspacePath, join(top, entry.name)].find((path) => path && existsSync(path));
  return entry && folder ? { folder, top, name: entry.name, sensitive: entry.sensitivityMode } : undefined;
}

export function refuseOtherFolder(folder: string): void {
  const marks = ["handoff.md", "skills.md", "workspace.json", "token_map.json"];
  if (marks.some((name) => existsSync(join(folder, name)))) return;
  throw usageError(
    `${folder} is not a claudart workspace: it has no handoff.md, skills.md, workspace.json or token_map.json.`,
    "Name the project's own folder, such as ~/.claudart/shopfront.",
  );
}

/** Whether `path` leads into claudart's folder, or into the workspace in `given`. */
export function isClaudarts(path: string, given: string | undefined): boolean {
  const holds = (folder: string) =>
    existsSync(folder) && realpathSync(path).startsWith(realpathSync(folder) + sep);
  return existsSync(path) && holds(given ?? claudartHome());
}

function claudartHome(): string {
  return resolve(process.env.CLAUDART_WORKSPACE || join(homedir(), ".claudart"));
}
