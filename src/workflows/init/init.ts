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
import { applyImports, findImports, groupsOfItems, type ImportGroup } from "./import/index.js";
import type { FoundImports } from "./import/item.js";
import { linkPlugin, type PluginLink, pluginLink } from "./plugin.js";
import { EMPTY_SCAFFOLD, renderScaffold } from "./scaffold.js";

export interface InitRequest {
  checks?: string[];
  refresh?: boolean;
  link: boolean;
  /** A claudart workspace, for when the registry does not lead to it. */
  workspace?: string;
  /** Asked before importing from claudart or claude-skill-tools. When undefined, cst looks for neither. */
  agreeToImport?(groups: ImportGroup[]): Promise<boolean>;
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
  const before = present === undefined ? undefined : await renderScaffold(root, checksNow().checks);

  const asked = request.checks || checksNow().checks.length > 0 ? undefined : await request.askForCheck?.();
  const given = request.checks ?? (asked ? [asked] : undefined);
  if (given) await changeSetting({ root, setting: findSetting("checks"), words: [JSON.stringify(given)] });
  const imports = await importPredecessors(repository, request);

  const { checks, source } = checksNow();
  const changed = given !== undefined || imports.imported.length > 0;
  const scaffold = before && !changed ? before : await renderScaffold(root, checks);
  // The scaffold is rewritten without --refresh only if nobody has edited it: it is missing, empty, or as cst would
  // write or last wrote it.
  const lastWritten = join(repository.stateDir, "scaffold.md");
  const isOurs =
    [undefined, EMPTY_SCAFFOLD, before?.text].includes(present) ||
    (changed && present === readText(lastWritten));
  const write = present !== scaffold.text && (isOurs || request.refresh === true);
  const previous = write && !isOurs ? unusedPath(join(repository.stateDir, "archive", "scaffold.md")) : null;
  if (previous) writeAtomic(previous, present ?? "");
  if (write) for (const file of [path, lastWritten]) writeAtomic(file, scaffold.text);

  const text = write ? scaffold.text : (present ?? "");
  return {
    root,
    checks,
    checksSource: source,
    scaffold: {
      path,
      written: write,
      bytes: Buffer.byteLength(text),
      previous,
      notesLeftOut: write ? scaffold.leftOut : [],
    },
    import: imports,
    plugin: request.link ? link(here, request.workspace) : null,
  };
}

async function importPredecessors(repository: Repository, { agreeToImport, workspace }: InitRequest) {
  const found: FoundImports = agreeToImport
    ? findImports(repository, workspace)
    : { items: [], left: [], problems: [] };
  const { items, left, problems } = found;
  const offered = groupsOfItems(items);
  if (items.length === 0 || !(await agreeToImport?.(offered)))
    return { imported: [], offered, left, problems };
  const applied = await applyImports(repository, found);
  return { ...applied, imported: groupsOfItems(applied.imported), offered: [] };
}

/** claudart makes `.claude` a link into its workspace, where cst writes nothing. */
function link(repository: Repository, workspace: string | undefined): InitPlugin {
  const found = pluginLink(repository.root);
  if (found.state === "absent" && isClaudarts(join(repository.root, ".claude"), workspace))
    return { ...found, state: "claudart" };
  return linkPlugin(repository);
}
