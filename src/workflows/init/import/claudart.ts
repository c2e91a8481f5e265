import { statSync } from "node:fs";
import { basename, join } from "node:path";
import fastGlob from "fast-glob";
import { archiver } from "../../../handoff/archive.js";
import { parseHandoff } from "../../../handoff/format/read.js";
import { handoffBytes } from "../../../handoff/read.js";
import { replaceHandoff } from "../../../handoff/store.js";
import { termField } from "../../../platform/config/schema.js";
import { listFolder } from "../../../platform/folders.js";
import { readText } from "../../../platform/read-text.js";
import type { Repository } from "../../../platform/repository.js";
import { skillWriter } from "../../../skills/write.js";
import { orNothing } from "../../../text/errors.js";
import { valueAt } from "../../../text/json.js";
import { listedLines, plural, someOf } from "../../../text/text.js";
import { lessonsIn } from "./claudart-skills.js";
import type { Workspace } from "./claudart-workspace.js";
import {
  type FoundImports,
  fileItem,
  type ImportItem,
  listItem,
  MOST_BYTES,
  readObject,
  tryCollect,
} from "./item.js";

/** Reads one of the workspace's files, with real names in place of claudart's aliases. */
type Read = (path: string, maxBytes?: number) => string;
type Archive = ReturnType<typeof archiver>;

const ALIAS = /\b([A-Z][A-Za-z]*):[A-Z]{1,3}\b/g;

export function collectFromClaudart(found: FoundImports, repository: Repository, workspace: Workspace): void {
  const { root } = repository;
  const at = (name: string) => join(workspace.folder, name);
  const names = new Map<string, string>();
  // A damaged map stops all of this: the rest would arrive full of aliases, and with no private terms.
  for (const [alias, entry] of Object.entries(readObject(at("token_map.json")))) {
    const real = valueAt(entry, ["r"]);
    if (typeof real === "string") names.set(alias, real);
  }
  tryCollect(found, () => termItems(found, root, workspace, [...new Set(names.values())]));
  const kinds = new Set([...names.keys()].map((alias) => alias.split(":")[0]));
  const unknown = new Set<string>();
  const read: Read = (path, maxBytes) =>
    (readText(path, maxBytes) ?? "").replace(ALIAS, (alias, kind) => {
      if (!names.has(alias) && kinds.has(kind)) unknown.add(alias);
      return names.get(alias) ?? alias;
    });

  tryCollect(found, () => {
    const command = readObject(at("config.json")).afterFixCommand;
    // claudart writes this default for every project, to rebuild itself.
    const isOwn = typeof command === "string" && command.trim() && command !== "make rebuild";
    return isOwn
      ? [{ ...listItem(at("config.json"), root, "checks", [command]), names: [`the check ${command}`] }]
      : [];
  });
  tryCollect(found, () => {
    const file = join(root, ".claudartignore");
    const patterns = listedLines(read(file));
    return patterns.length > 0 ? [listItem(file, root, "privacy.ignore", patterns)] : [];
  });
  const archive = onFirstCall(() => archiver(repository));
  tryCollect(found, () => handoffItems(repository, archive, at("handoff.md"), read));
  for (const name of listFolder(at("archive")).filter((file) => /^(handoff|checkpoint)_.*\.md$/.test(file)))
    tryCollect(found, () => [archiveItem(archive, at("archive"), name, read)]);
  tryCollect(found, () => skillItems(found, root, at("skills.md"), read));
  collectNotes(found, root, workspace, read);

  if (unknown.size > 0)
    found.left.push(
      `claudart never saved what these aliases stand for, so they stay as they are: ${someOf([...unknown])}`,
    );
}

function termItems(found: FoundImports, root: string, workspace: Workspace, names: string[]): ImportItem[] {
  const from = join(workspace.folder, "token_map.json");
  const terms = names.filter((name) => termField.safeParse(name).success);
  if (terms.length === 0) return [];
  // claudart keeps this switch in three places. Any doubt counts as on.
  const switches = [
    workspace.sensitive,
    settingIn(workspace, "config.json", "sensitivityMode"),
    settingIn(workspace, "workspace.json", "session", "sensitivityMode"),
  ];
  if (switches.includes(true) || !switches.includes(false))
    return [{ ...listItem(from, root, "privacy.terms", terms), kind: "private term", names: terms }];
  found.left.push(`Sensitivity mode is off, so the names in ${from} do not become private terms.`);
  return [];
}

/** Undefined also when the file is damaged: workspace.json is written by hand. */
function settingIn({ folder }: Workspace, file: string, ...path: string[]): unknown {
  return orNothing(() => valueAt(readObject(join(folder, file)), path));
}

function handoffItems(repository: Repository, archive: Archive, from: string, read: Read): ImportItem[] {
  const text = read(from);
  const { bug, rootCause, pending } = parseHandoff(text).sections;
  // After a teardown, claudart leaves an empty form.
  if (!bug && !rootCause && !pending) return [];
  const apply = () => {
    const present = handoffBytes(repository.root)?.toString();
    if (present === undefined) replaceHandoff(repository, text, "replaced");
    if (present === undefined || present === text) return undefined;
    const { id } = archive(Buffer.from(text), "imported");
    return `There is a handoff here already, so claudart's went to the archive as ${id}: cst handoff archives`;
  };
  return [{ kind: "handoff", from, names: [basename(from)], content: text, apply }];
}

function archiveItem(archive: Archive, from: string, name: string, read: Read): ImportItem {
  const text = read(join(from, name));
  const stamp = new Date(
    /\d{4}-\d\d-\d\dT[\d-]{8}/.exec(name)?.[0].replace(/-(\d\d)-(\d\d)$/, ":$1:$2") ?? "",
  );
  const when = Number.isNaN(Number(stamp)) ? statSync(join(from, name)).mtime : stamp;
  const apply = () => void archive(Buffer.from(text), "imported", when);
  return { kind: "archived handoff", from, names: [name], content: text, apply };
}

function skillItems(found: FoundImports, root: string, from: string, read: Read): ImportItem[] {
  const { lessons, pending } = lessonsIn(read(from, MOST_BYTES), from);
  if (pending > 0)
    found.left.push(
      `${from} lists ${plural(pending, "root cause")} as Pending. Only confirmed ones become skills.`,
    );
  const write = onFirstCall(() => skillWriter({ root, scope: "repository" }));
  return lessons.map((lesson) => ({
    kind: "skill",
    from,
    names: [lesson.title],
    // The lesson's list of files is left out of the comparison, as claudart extends it with each later fix.
    content: lesson.body.split("\n\n", 2),
    apply: () => void write({ ...lesson, source: "claudart" }),
  }));
}

function collectNotes(found: FoundImports, root: string, workspace: Workspace, read: Read): void {
  const { folder, top, name } = workspace;
  const chosen = settingIn(workspace, "workspace.json", "session", "knowledge");
  const find = (cwd: string) => fastGlob.sync("**/*.md", { cwd, suppressErrors: true }).sort();
  const add = (from: string, file: string, target: string, edit = (text: string) => text) =>
    tryCollect(found, () => {
      const text = edit(read(join(from, file)));
      return text.trim() ? [fileItem("note", from, root, target, text)] : [];
    });

  // Named so that the project's own notes sort first, and so get the scaffold's room first.
  add(join(top, "knowledge", "projects"), `${name}.md`, "about.md");
  for (const file of find(join(folder, "knowledge"))) add(join(folder, "knowledge"), file, file);
  const shared = join(top, "knowledge", "generic");
  for (const file of find(shared))
    if (!Array.isArray(chosen) || chosen.includes(basename(file, ".md"))) add(shared, file, `shared/${file}`);
  // The notes are committed, and these sections are about claudart and the person who ran it.
  add(folder, "scaffold.md", "workspace.md", (text) =>
    text
      .split(/^(?=## )/m)
      .filter((section) => !/^## (Owner|Session agents in scope)\b/i.test(section))
      .join(""),
  );
}

/** Delays `make` until an item is imported: usually none is, and then cst's own folders need not be listed. */
function onFirstCall<Args extends unknown[], Result>(make: () => (...args: Args) => Result) {
  let made: ReturnType<typeof make> | undefined;
  return (...args: Args): Result => {
    made ??= make();
    return made(...args);
  };
}
