import type { ForgeKind } from "../platform/config/forge.js";
import { azure } from "./azure/index.js";
import type { ForgeDefinition } from "./forge.js";
import { github } from "./github/index.js";
import { gitlab } from "./gitlab/index.js";

/** After a change, run `npm run generate`: config and privacy lie below this folder, and read a generated list. */
export const FORGES: Record<ForgeKind, ForgeDefinition> = { github, gitlab, azure };

export const ALL_FORGES = Object.entries(FORGES).map(([kind, forge]) => ({
  ...forge,
  kind: kind as ForgeKind,
}));

/** Something of each forge as a choice, such as "GitHub, GitLab or Azure DevOps". */
export function anyForge(say = ({ name }: (typeof ALL_FORGES)[number]) => name): string {
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ALL_FORGES.map(say));
}
