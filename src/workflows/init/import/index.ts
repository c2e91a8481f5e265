import { join } from "node:path";
import * as z from "zod";
import { digest } from "../../../platform/digest.js";
import type { Repository } from "../../../platform/repository.js";
import { readState, writeState } from "../../../platform/state.js";
import { CstError } from "../../../text/errors.js";
import { harvestClaudart } from "./claudart.js";
import { findWorkspace, refuseOtherFolder } from "./claudart-workspace.js";
import { gather, type Harvest, type Piece } from "./piece.js";
import { harvestSkillTools } from "./skill-tools.js";

/** So that a skill that was pruned, or a handoff that was finished, does not come back. */
const importedSchema = z.object({ version: z.literal(1), stamps: z.array(z.string()) });

const STAMP_LENGTH = 16;

/** Pieces of one kind from one place. */
export type Lot = Pick<Piece, "kind" | "from" | "names">;

/** What the predecessors hold for this repository that no earlier import took. It only reads. */
export function findImports(repository: Repository, workspaceFolder: string | undefined): Harvest {
  if (workspaceFolder !== undefined) refuseOtherFolder(workspaceFolder);
  const harvest: Harvest = { pieces: [], left: [], problems: [] };
  harvestSkillTools(harvest, repository.root);
  gather(harvest, () => {
    const workspace = findWorkspace(repository.root, workspaceFolder);
    if (workspace) harvestClaudart(harvest, repository, workspace);
    return [];
  });
  const taken = new Set(takenStamps(repository));
  return {
    pieces: harvest.pieces.filter((piece) => !taken.has(stampOf(piece))),
    left: harvest.left.filter((remark) => !taken.has(digest(remark, STAMP_LENGTH))),
    problems: harvest.problems,
  };
}

/** One piece that fails is named and stops no other; it is offered again next time. */
export async function applyImports(repository: Repository, harvest: Harvest) {
  const stamps = [...takenStamps(repository), ...harvest.left.map((remark) => digest(remark, STAMP_LENGTH))];
  const imported: Piece[] = [];
  const left = [...harvest.left];
  const problems = [...harvest.problems];
  for (const piece of harvest.pieces) {
    try {
      const remark = await piece.apply();
      if (remark) left.push(remark);
      else imported.push(piece);
      stamps.push(stampOf(piece));
    } catch (error) {
      if (!(error instanceof CstError)) throw error;
      problems.push(
        `Could not import the ${piece.kind} ${piece.names[0]} from ${piece.from}: ${error.message}`,
      );
    }
  }
  const state: z.infer<typeof importedSchema> = { version: 1, stamps };
  writeState(statePath(repository), state);
  return { imported, left, problems };
}

export function lotsOf(pieces: readonly Piece[]): Lot[] {
  const lots = new Map<string, Lot>();
  for (const { kind, from, names } of pieces) {
    const lot = lots.get(kind + from) ?? { kind, from, names: [] };
    for (const name of names) lot.names.push(name);
    lots.set(kind + from, lot);
  }
  return [...lots.values()];
}

function takenStamps(repository: Repository): string[] {
  return readState(statePath(repository), importedSchema)?.stamps ?? [];
}

function statePath({ stateDir }: Repository): string {
  return join(stateDir, "imported.json");
}

/** Without its path, which changes when the repository is moved. */
function stampOf({ kind, names, content }: Piece): string {
  return digest(JSON.stringify([kind, names[0], content]), STAMP_LENGTH);
}
