import { join } from "node:path";
import { checksInForce } from "../../ecosystems/detect.js";
import { loadConfig } from "../../platform/config/load.js";
import { unusedPath, writeAtomic } from "../../platform/files.js";
import { readText } from "../../platform/read-text.js";
import type { Repository } from "../../platform/repository.js";
import { userSide } from "../../sandbox/record.js";
import { findSetting } from "../config/fields.js";
import { changeSetting } from "../config/write.js";
import { isClaudarts } from "./import/claudart-workspace.js";
import { applyImports, findImports, type Lot, lotsOf } from "./import/index.js";
import type { Harvest } from "./import/piece.js";
import { linkPlugin, type PluginLink, pluginLink } from "./plugin.js";
import { draftScaffold, EMPTY_SCAFFOLD } from "./scaffold.js";

export interface InitRequest {
  checks?: string[];
  refresh?: boolean;
  link: boolean;
  /** A claudart workspace, for when the registry does not lead to it. */
  workspace?: string;
  /** Undefined to look for no predecessor. */
  agreeToImport?(lots: Lot[]): Promise<boolean>;
  /** Asked when no check is known. */
  askForCheck?(): Promise<string | undefined>;
}

export type InitPlugin = Omit<PluginLink, "state"> & { state: PluginLink["state"] | "claudart" };
export type Initialised = Awaited<ReturnType<typeof initialise>>;

/** Sets a repository up. It replaces nothing that the user has written or changed, so it is safe to repeat. */
export async function initialise(here: Repository, request: InitRequest) {
  const repository = userSide(here);
  const { root } = repository;
  const path = join(root, ".cst", "scaffold.md");
  const checksNow = () => checksInForce(root, loadConfig(root));
  const present = readText(path);
  const before = present === undefined ? undefined : await draftScaffold(root, checksNow().checks);

  const asked = request.checks || checksNow().checks.length > 0 ? undefined : await request.askForCheck?.();
  const given = request.checks ?? (asked ? [asked] : undefined);
  if (given) await changeSetting({ root, setting: findSetting("checks"), words: [JSON.stringify(given)] });
  const imports = await importPredecessors(repository, request);

  const { checks, source } = checksNow();
  const changed = given !== undefined || imports.imported.length > 0;
  const draft = before && !changed ? before : await draftScaffold(root, checks);
  // A scaffold that nobody has edited follows what this call has just added, and an empty one the project.
  const lastWritten = join(repository.stateDir, "scaffold.md");
  const isOurs =
    [undefined, EMPTY_SCAFFOLD, before?.text].includes(present) ||
    (changed && present === readText(lastWritten));
  const write = present !== draft.text && (isOurs || request.refresh === true);
  const previous = write && !isOurs ? unusedPath(join(repository.stateDir, "archive", "scaffold.md")) : null;
  if (previous) writeAtomic(previous, present ?? "");
  if (write) for (const file of [path, lastWritten]) writeAtomic(file, draft.text);

  const text = write ? draft.text : (present ?? "");
  return {
    root,
    checks,
    checksSource: source,
    scaffold: {
      path,
      written: write,
      bytes: Buffer.byteLength(text),
      previous,
      notesLeftOut: write ? draft.leftOut : [],
    },
    import: imports,
    plugin: request.link ? link(here, request.workspace) : null,
  };
}

async function importPredecessors(repository: Repository, { agreeToImport, workspace }: InitRequest) {
  const harvest: Harvest = agreeToImport
    ? findImports(repository, workspace)
    : { pieces: [], left: [], problems: [] };
  const { pieces, left, problems } = harvest;
  const offered = lotsOf(pieces);
  if (pieces.length === 0 || !(await agreeToImport?.(offered)))
    return { imported: [], offered, left, problems };
  const applied = await applyImports(repository, harvest);
  return { ...applied, imported: lotsOf(applied.imported), offered: [] };
}

/** claudart makes `.claude` a link into its workspace, where cst writes nothing. */
function link(repository: Repository, workspace: string | undefined): InitPlugin {
  const found = pluginLink(repository.root);
  if (found.state === "absent" && isClaudarts(join(repository.root, ".claude"), workspace))
    return { ...found, state: "claudart" };
  return linkPlugin(repository);
}
