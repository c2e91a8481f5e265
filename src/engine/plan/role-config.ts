import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { whereSet } from "../../platform/config/no-effect.js";
import type { Config } from "../../platform/config/schema.js";
import { warn } from "../../platform/warn.js";
import { CstError } from "../../text/errors.js";
import { nearest } from "../../text/suggest.js";
import { someOf } from "../../text/text.js";
import { catalog, namesIn } from "./catalog.js";
import type { Role } from "./roles.js";

/** Claude Code gains tools with each release, so only a near miss of one of these is taken for a mistake. */
const KNOWN_TOOLS =
  "Agent Bash Edit Glob Grep LSP NotebookEdit Read Skill Task TodoWrite WebFetch WebSearch Write".split(" ");

/** The tools that a read-only role never gets. */
export const WRITING_TOOLS = ["Bash", "Edit", "Write", "NotebookEdit", "Agent", "Task"];

/** Refuses settings that Claude Code would quietly ignore, or fail on after money has been spent. */
export function checkRoleConfig(root: string, { roles }: Config, inUse: readonly Role[]): void {
  for (const [name, { tools, mcpConfig }] of Object.entries(roles)) {
    const describe = (problem: string, ...field: string[]) =>
      `${whereSet(root, ["roles", name, ...field])}: "${["roles", name, ...field].join(".")}" ${problem}.`;
    const refuse = (problem: string, hint: string, ...field: string[]) =>
      new CstError("config-invalid", describe(problem, ...field), hint);
    const names = namesIn(catalog(root, "prompts"));
    const meant = names.includes(name) ? undefined : nearest(name, names);
    if (meant) throw refuse("names no role", `Did you mean "${meant}"?`);
    const role = inUse.find((each) => each.name === name);
    // A name that is like no other may belong to a role file that another run is given by path.
    if (!role && !names.includes(name)) warn(describe(`names none of the roles: ${names.join(", ")}`));
    const withheld =
      role?.access === "read" ? tools.filter((rule) => WRITING_TOOLS.includes(toolName(rule))) : [];
    if (withheld.length > 0)
      warn(describe(`cannot give ${someOf(withheld)} to a role that only reads`, "tools"));
    for (const tool of tools.map(toolName)) {
      const known = KNOWN_TOOLS.includes(tool) ? undefined : nearest(tool, KNOWN_TOOLS);
      if (known) throw refuse(`names no tool "${tool}"`, `Did you mean "${known}"?`, "tools");
    }
    if (mcpConfig && !existsSync(resolve(root, mcpConfig)))
      throw refuse(
        `names ${mcpConfig}, which does not exist`,
        "Give a path from the top of the repository.",
        "mcpConfig",
      );
  }
}

/** `WebFetch(domain:example.com)` is a rule for the tool `WebFetch`. */
export function toolName(rule: string): string {
  return rule.replace(/\(.*/s, "");
}
