import { join } from "node:path";
import * as z from "zod";
import { digest } from "../../../platform/digest.js";
import type { Repository } from "../../../platform/repository.js";
import { readState, writeState } from "../../../platform/state.js";
import { asExpected } from "../../../text/errors.js";
import { collectFromClaudart } from "./claudart.js";
import { findWorkspace, refuseOtherFolder } from "./claudart-workspace.js";
import { type FoundImports, type ImportItem, tryCollect } from "./item.js";
import { collectFromSkillTools } from "./skill-tools.js";

/** A hash of each imported item, so that a pruned skill or a finished handoff is not imported again. */
const importedSchema = z.object({ version: z.literal(1), stamps: z.array(z.string()) });

const HASH_LENGTH = 16;

/** Items of one kind from one place, which the user sees as one line. */
export type ImportGroup = Pick<ImportItem, "kind" | "from" | "names">;

/** What the predecessors hold for this repository that no earlier import took. It only reads. */
export function findImports(repository: Repository, workspaceFolder: string | undefined): FoundImports {
  if (workspaceFolder !== undefined) refuseOtherFolder(workspaceFolder);
  const found: FoundImports = { items: [], left: [], problems: [] };
  collectFromSkillTools(found, repository.root);
  tryCollect(found, () => {
    const workspace = findWorkspace(repository.root, workspaceFolder);
    if (workspace) collectFromClaudart(found, repository, workspace);
    return [];
  });
  const taken = new Set(importedHashes(repository));
  return {
    items: found.items.filter((item) => !taken.has(hashOf(item))),
    left: found.left.filter((remark) => !taken.has(digest(remark, HASH_LENGTH))),
    problems: found.problems,
  };
}

/** An item that fails is named and stops no other; it is offered again next time. */
export async function applyImports(repository: Repository, found: FoundImports) {
  const stamps = [...importedHashes(repository), ...found.left.map((remark) => digest(remark, HASH_LENGTH))];
  const imported: ImportItem[] = [];
  const left = [...found.left];
  const problems = [...found.problems];
  for (const item of found.items) {
    try {
      const remark = await item.apply();
      if (remark) left.push(remark);
      else imported.push(item);
      stamps.push(hashOf(item));
    } catch (error) {
      const { message } = asExpected(error);
      problems.push(`Could not import the ${item.kind} ${item.names[0]} from ${item.from}: ${message}`);
    }
  }
  writeState(statePath(repository), { version: 1, stamps });
  return { imported, left, problems };
}

export function groupsOfItems(items: readonly ImportItem[]): ImportGroup[] {
  const groups = new Map<string, ImportGroup>();
  for (const { kind, from, names } of items) {
    const group = groups.get(kind + from) ?? { kind, from, names: [] };
    for (const name of names) group.names.push(name);
    groups.set(kind + from, group);
  }
  return [...groups.values()];
}

function importedHashes(repository: Repository): string[] {
  return readState(statePath(repository), importedSchema)?.stamps ?? [];
}

function statePath({ stateDir }: Repository): string {
  return join(stateDir, "imported.json");
}

/** The item's path is left out, as it changes when the repository is moved. */
function hashOf({ kind, names, content }: ImportItem): string {
  return digest(JSON.stringify([kind, names[0], content]), HASH_LENGTH);
}
