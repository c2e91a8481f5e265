import { lstatSync } from "node:fs";
import { join } from "node:path";
import { FILE_KINDS, type FileKind, kindOf } from "../../ecosystems/file-kind.js";
import { writeDocument } from "../../platform/documents.js";
import { git, gitList } from "../../platform/git.js";
import { WORK_FOLDER } from "../../platform/paths.js";
import { readSpan } from "../../platform/read-span.js";
import { MB } from "../../platform/read-text.js";
import { objectSizes } from "../../sandbox/large-files.js";
import { fenced } from "../../text/markdown.js";
import { words } from "../../text/patterns.js";
import type { ActiveRun } from "../active-run.js";
import { fitList, fitPatches } from "./fit-change.js";

const DOCUMENT = "change.diff";
/** Of the two sides of one file, and of all files, that git is asked to compare. */
const MOST_FILE_BYTES = 16 * MB;
const MOST_BYTES = 32 * MB;
const MOST_FILES = 5000;
const FILES_PER_CALL = 200;

// The flags keep the user's settings from changing the format, and attributes from hiding a file.
const DIFF = words(`diff --no-color --no-ext-diff --no-textconv --no-relative --find-renames --submodule=short
  --ignore-submodules=none`);

interface ChangedFile {
  path: string;
  /** Its path, and the one that it had before a rename. */
  paths: string[];
  /** A letter, as in `git status`. */
  status: string;
  kind: FileKind;
  bytes: number;
  binary: boolean;
}

/**
 * The change from the base to the branch's tip, for a prompt: source first, with every file named. What does
 * not fit is left in a file to read.
 */
export async function describeChange(run: ActiveRun): Promise<string> {
  const files = await listChanged(run);
  const compared = comparable(files);
  const ofKind = (kind: FileKind) => files.filter((file) => file.kind === kind && compared.has(file));
  const patches = await Promise.all(FILE_KINDS.map((kind) => patchesOf(run, ofKind(kind))));
  const { text, complete } = fitPatches(patches);
  const diff = text && fenced(text, "diff");
  if (complete && compared.size === files.length) return diff;

  const entries = files.map((file) => {
    const why = file.kind === "generated" ? "generated" : file.binary ? "binary" : "too large to show";
    return {
      path: file.path,
      line: `${file.status} ${file.paths.join(" -> ")}${compared.has(file) ? "" : ` (${why})`}`,
    };
  });
  const list = fitList(entries);
  const isCut = !complete || !list.complete;
  if (isCut) {
    const whole = [...entries.map(({ line }) => `${line}\n`), "\n", ...patches.flat()].join("");
    writeDocument(run.state.sandbox.worktree, DOCUMENT, whole);
  }
  return [
    "Every changed file, source first (A added, M modified, D deleted, R renamed):",
    fenced(list.text),
    diff,
    isCut && `Not all of it fits here. The whole list and diff are in ${WORK_FOLDER}/${DOCUMENT}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

async function listChanged({ repository: { root }, state }: ActiveRun): Promise<ChangedFile[]> {
  const range = [state.base.commit, state.head, "--"];
  const fields = await gitList(root, [...DIFF, "--raw", "--no-abbrev", "-z", ...range]);
  const found: { ids: string[]; status: string; paths: string[] }[] = [];
  for (let at = 0; at < fields.length; ) {
    const [, , before = "", after = "", score = ""] = fields[at++]?.split(" ") ?? [];
    const paths = fields.slice(at, at + (score.startsWith("R") ? 2 : 1));
    at += paths.length;
    // A deleted file's lines are not shown, and a file that only moved has none to show.
    const ids = score === "D" || before === after ? [] : [before, after];
    found.push({ ids, status: score.charAt(0), paths });
  }
  const blobs = found.flatMap(({ ids }) => ids);
  const sizes = await objectSizes(root, blobs);
  return found
    .map(({ ids, status, paths }) => {
      const path = paths.at(-1) ?? "";
      const kind = kindOf(path);
      const bytes = ids.reduce((total, id) => total + (sizes.get(id) ?? 0), 0);
      const binary = status !== "D" && isBinary(join(state.sandbox.worktree, path), kind);
      return { path, paths, status, kind, bytes, binary };
    })
    .sort((a, b) => rank(a) - rank(b));
}

function rank({ kind }: ChangedFile): number {
  return FILE_KINDS.indexOf(kind);
}

/** The files whose lines are worth reading. The small go first, so that huge ones take nobody's place. */
function comparable(files: ChangedFile[]): Set<ChangedFile> {
  const chosen = new Set<ChangedFile>();
  let room = MOST_BYTES;
  for (const file of files.toSorted((a, b) => rank(a) - rank(b) || a.bytes - b.bytes)) {
    if (file.kind === "generated" || file.binary || file.bytes > Math.min(room, MOST_FILE_BYTES)) continue;
    room -= file.bytes;
    if (chosen.add(file).size === MOST_FILES) break;
  }
  return chosen;
}

async function patchesOf({ repository, state }: ActiveRun, files: ChangedFile[]): Promise<string[]> {
  const diff = ["--literal-pathspecs", ...DIFF, "--text", "--unified=5", "--irreversible-delete"];
  const patches: string[] = [];
  for (let from = 0; from < files.length; from += FILES_PER_CALL) {
    const paths = files.slice(from, from + FILES_PER_CALL).flatMap((file) => file.paths);
    const output = await git(repository.root, [...diff, state.base.commit, state.head, "--", ...paths]);
    patches.push(...`${output}\n`.replaceAll("\0", "␀").split(/(?<=\n)(?=diff --git )/));
  }
  return patches;
}

/** Git goes by attributes, and by one NUL in a comment. Either would hide a source file from the review. */
function isBinary(path: string, kind: FileKind): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const start = readSpan(path, { length: 8000 }).toString();
  // Source in an older encoding is full of bytes that are not UTF-8.
  const odd = kind === "source" ? /[^\P{Cc}\s]/gu : /[^\P{Cc}\s]|\ufffd/gu;
  return (start.match(odd) ?? []).length > start.length / 10;
}
