import { existsSync } from "node:fs";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { pickByPrefix } from "../text/pick-by-prefix.js";
import { slugify } from "../text/text.js";
import {
  currentSandbox,
  lastRemoval,
  loadSandbox,
  loadSandboxes,
  type Sandbox,
  sandboxArchive,
  sandboxNames,
} from "./record.js";

const LIST = "cst sandbox list";

/** The name that a sandbox gets for what the user typed. */
export function sandboxName(text: string): string {
  return slugify(text.replace(/^cst\//, ""), 60);
}

/** The sandbox that `query` names by name, branch or prefix; without one, the current one, else the newest. */
export function findSandbox(repository: Repository, query: string | undefined): Sandbox {
  if (query !== undefined) return reloadSandbox(repository, pickName(repository, query));
  const current = currentSandbox(repository);
  if (current) return current;
  const { sandboxes, problems } = loadSandboxes(repository);
  if (sandboxes[0]) return sandboxes[0];
  throw new CstError(
    "sandbox-missing",
    problems[0] ?? "This repository has no sandboxes yet.",
    "Make one: cst sandbox create <name>",
  );
}

/** As `findSandbox`, for a command that must not guess: the user names the sandbox or stands in it. */
export function findNamedSandbox(repository: Repository, query: string | undefined, whole = false): Sandbox {
  if (query === undefined && !currentSandbox(repository))
    throw new CstError("usage", "Name the sandbox, or run this inside it.", `List them: ${LIST}`);
  const sandbox = findSandbox(repository, query);
  if (!whole || query === undefined || [sandbox.name, sandbox.branch].includes(query)) return sandbox;
  if (sandboxName(query) === sandbox.name) return sandbox;
  throw new CstError("usage", "--force needs the sandbox's whole name.", `Did you mean ${sandbox.name}?`);
}

/** The sandbox of exactly this name, as it is on disk now. */
export function reloadSandbox(repository: Repository, name: string): Sandbox {
  const sandbox = loadSandbox(repository, name);
  if (sandbox) return sandbox;
  // The command that removed it may have been killed before it could say this.
  const { mergedInto, rescued = [] } = lastRemoval(repository, name) ?? {};
  const kept = mergedInto ? [] : rescued.map(({ what, ref }) => `${ref} keeps ${what}.`);
  throw new CstError(
    "sandbox-missing",
    `The sandbox ${name} has been ${mergedInto ? `merged into ${mergedInto} and ` : ""}removed.`,
    [...kept, `List the others: ${LIST}`].join("\n"),
  );
}

function pickName(repository: Repository, query: string): string {
  const names = sandboxNames(repository);
  const slug = sandboxName(query);
  const whole = [query, slug, slug.replace(/^cst-/, "")].find((name) => names.includes(name));
  if (whole) return whole;
  // Repeating `remove login` must not go on to `login-2`.
  if (slug && existsSync(sandboxArchive(repository, slug))) return slug;
  return pickByPrefix(slug || query, names, "sandbox", LIST);
}
