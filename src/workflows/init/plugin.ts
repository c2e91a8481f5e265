import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomic } from "../../platform/files.js";
import { removeFile } from "../../platform/folders.js";
import { packagePath } from "../../platform/paths.js";
import type { Repository } from "../../platform/repository.js";

/** Claude Code loads a plugin from here once the folder is trusted, so none of the user's settings need change. */
const LINK = ".claude/skills/cst";

export interface PluginLink {
  path: string;
  /**
   * - `stale`: it leads to another copy of cst, or to one that is gone
   * - `taken`: something of the user's is in the way, and was left alone
   */
  state: "linked" | "stale" | "absent" | "taken";
  changed: boolean;
}

/** Whether this checkout has the `/cst:` commands. */
export function pluginLink(root: string): PluginLink {
  const path = join(root, LINK);
  return { path, state: stateOf(path), changed: false };
}

/** Gives Claude Code the `/cst:` commands in this checkout, unseen by git. Safe to repeat. */
export function linkPlugin(repository: Repository): PluginLink {
  const link = pluginLink(repository.root);
  if (link.state === "taken") return link;
  setExcluded(repository, true);
  if (link.state === "linked") return link;
  removeFile(link.path);
  mkdirSync(dirname(link.path), { recursive: true });
  symlinkSync(packagePath("plugin"), link.path);
  return { ...link, state: "linked", changed: true };
}

/** Takes back what `linkPlugin` did, and nothing else. */
export function unlinkPlugin(repository: Repository): PluginLink {
  const link = pluginLink(repository.root);
  setExcluded(repository, false);
  if (link.state === "taken" || link.state === "absent") return link;
  removeFile(link.path);
  for (const folder of [dirname(link.path), dirname(dirname(link.path))]) {
    if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  return { ...link, state: "absent", changed: true };
}

function stateOf(path: string): PluginLink["state"] {
  const isInTheWay = (folder: string) =>
    lstatSync(folder, { throwIfNoEntry: false }) && !existsSync(`${folder}/.`);
  if (isInTheWay(dirname(dirname(path))) || isInTheWay(dirname(path))) return "taken";
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry) return "absent";
  const target = entry.isSymbolicLink() ? readlinkSync(path) : "";
  if (target === packagePath("plugin")) return "linked";
  const isOurs =
    basename(target) === "plugin" && (!existsSync(path) || existsSync(join(target, "../bin/cst.js")));
  return isOurs ? "stale" : "taken";
}

/** The link names a path on this machine, so it must never be committed. Each worktree has its own entry. */
function setExcluded({ root, commonDir }: Repository, excluded: boolean): void {
  const path = join(commonDir, "info", "exclude");
  const entry = Buffer.from(`\n# cst's plugin for ${JSON.stringify(root)}\n/${LINK}\n`);
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const at = bytes.indexOf(entry);
  if (excluded && at === -1) writeAtomic(path, Buffer.concat([bytes, entry]));
  if (!excluded && at !== -1)
    writeAtomic(path, Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + entry.length)]));
}
