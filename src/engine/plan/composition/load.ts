import { existsSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { writeAtomic } from "../../../platform/files.js";
import { userPath } from "../../../platform/paths.js";
import { readText } from "../../../platform/read-text.js";
import { CstError } from "../../../text/errors.js";
import type { StepFlags } from "../../steps/kind.js";
import { catalog, findEntry, namesIn, visible } from "../catalog.js";
import { type Composition, parseComposition } from "./parse.js";

const YAML = /\.ya?ml$/i;

/** A composition by name, or from the YAML file at that path. */
export function loadComposition(root: string, name: string, flags?: StepFlags): Composition {
  const isFile = YAML.test(name) && existsSync(name);
  if (!isFile && name.includes("/"))
    throw new CstError(
      "composition-missing",
      `There is no YAML file ${name}.`,
      "Check the path, or list the compositions: cst compose compositions",
    );
  const path = isFile
    ? resolve(name)
    : findEntry(catalog(root, "compositions"), name.replace(YAML, ""), "composition").path;
  return parseComposition(readText(path) ?? "", path, namesIn(catalog(root, "prompts")), flags);
}

/** Every composition in force. One with a mistake is listed with it, and hides no other. */
export function listCompositions(root: string) {
  return visible(catalog(root, "compositions")).map((entry) => {
    try {
      const { description, steps } = loadComposition(root, entry.name);
      return { ...entry, description, steps: steps.map(({ name }) => name), error: null };
    } catch (error) {
      if (!(error instanceof CstError)) throw error;
      return { ...entry, description: "", steps: [], error: error.message };
    }
  });
}

/** Copies a composition, or a role, to where the user can edit it. Gives the new file. */
export function eject(
  root: string,
  name: string,
  options: { as?: string; user?: boolean; role?: boolean },
): string {
  const folder = options.role ? "prompts" : "compositions";
  const { path: source } = findEntry(catalog(root, folder), name, options.role ? "role" : "composition");
  if (options.as !== undefined && !/^\w[\w-]*$/.test(options.as)) {
    throw new CstError(
      "usage",
      `"${options.as}" cannot be a name.`,
      "Use letters, digits, hyphens and underscores.",
    );
  }
  const file = options.as === undefined ? basename(source) : options.as + extname(source);
  const target = options.user ? userPath(folder, file) : join(root, ".cst", folder, file);
  if (existsSync(target))
    throw new CstError("exists", `${target} already exists.`, "Edit it, or choose another name with --as.");
  writeAtomic(target, readText(source) ?? "");
  return target;
}
