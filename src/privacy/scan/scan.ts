import { lstatSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import ignore from "ignore";
import { gitList } from "../../platform/git.js";
import { MB } from "../../platform/read-text.js";
import { NameCodec } from "../names/codec.js";
import { foldedName, wordsOf } from "../names/letters.js";
import { SHORTEST_INFIX } from "../names/spellings.js";
import { rarity } from "./common-words.js";
import { type DeclaredName, declarationsIn, SOURCE_FILE } from "./declarations.js";
import { ForeignFiles, NOT_THE_PROJECTS, TEST_FILE, withoutBorrowed } from "./foreign.js";
import { Libraries, MANIFEST } from "./libraries.js";

export interface ProposedTerm {
  term: string;
  /** The keyword that declares it, or `file`. */
  kind: string;
  file: string;
  mentions: number;
  /** How many files mention it. */
  files: number;
  score: number;
}

const IDENTIFIER = /[A-Za-z][\w-]{3,}/g;

/** The project's own names that no term covers yet, most telling first, and how many source files were read. */
export async function scanNames(
  root: string,
  terms: readonly string[],
  ignored: readonly string[],
): Promise<{ scanned: number; proposals: ProposedTerm[] }> {
  const paths = await projectFiles(root, ignored);
  const sources = paths.filter((path) => SOURCE_FILE.test(path));
  const libraries = new Libraries(paths);
  for (const path of paths.filter((each) => MANIFEST.test(basename(each))))
    libraries.readManifest(path, read(root, path));

  const foreignFiles = new ForeignFiles(paths, (path) => read(root, path));
  const declared = new Map<string, DeclaredName[]>();
  for (const file of sources) {
    const text = read(root, file);
    libraries.readImports(file, text);
    if (TEST_FILE.test(file)) continue;
    foreignFiles.readSource(file, text);
    // A copy of each name: a slice would keep its whole file in memory.
    declared.set(
      file,
      declarationsIn(file, text).map(({ name, kind }) => ({ name: [...name].join(""), kind })),
    );
  }
  for (const file of foreignFiles.files()) declared.delete(file);

  const candidates = new Map<string, ProposedTerm>();
  for (const [file, declarations] of declared) {
    for (const { name, kind } of declarations) {
      const key = foldedName(name);
      const known = candidates.get(key);
      if (key.length < SHORTEST_INFIX || (known && (known.kind !== "file" || kind === "file"))) continue;
      candidates.set(key, { term: name, kind, file, mentions: 0, files: 0, score: 0 });
    }
  }
  const listed = new NameCodec(terms);
  const foreign = libraries.keys();
  for (const [key, { term }] of candidates) {
    if (foreign.has(key) || rarity(term, basename(root)) === 0 || listed.encode(term).count > 0)
      candidates.delete(key);
  }

  for (const file of sources) countMentions(`${file}\n${read(root, file)}`, candidates);
  const proposals = [...candidates.values()].map((each) => ({
    ...each,
    score: scoreOf(each, sources.length, basename(root)),
  }));
  return { scanned: sources.length, proposals: proposals.sort((a, b) => b.score - a.score) };
}

/** TF-IDF, weighted towards uncommon words, types over file names, and compounds over a lone English word. */
function scoreOf({ term, kind, mentions, files }: ProposedTerm, total: number, project: string): number {
  const tfIdf = Math.log(1 + Math.max(1, mentions)) * Math.log(1 + total / Math.max(1, files));
  const weight = rarity(term, project) * (kind === "file" ? 0.5 : 1) * (wordsOf(term).length > 1 ? 1 : 0.5);
  return Number((tfIdf * weight).toFixed(2));
}

function countMentions(text: string, candidates: Map<string, ProposedTerm>): void {
  const here = new Set<ProposedTerm>();
  for (const identifier of text.match(IDENTIFIER) ?? []) {
    const lower = identifier.toLowerCase();
    const candidate = candidates.get(/[_-]/.test(lower) ? lower.replace(/[_-]/g, "") : lower);
    if (!candidate) continue;
    candidate.mentions++;
    here.add(candidate);
  }
  for (const candidate of here) candidate.files++;
}

async function projectFiles(root: string, ignored: readonly string[]): Promise<string[]> {
  const list = (...which: string[]) =>
    gitList(root, ["ls-files", "-z", "--cached", "--exclude-standard", ...which]);
  const [all, trackedButIgnored] = await Promise.all([list("--others"), list("--ignored")]);
  const paths = new Set(all);
  for (const path of trackedButIgnored) paths.delete(path);
  const kept = ignore()
    .add([...NOT_THE_PROJECTS, ...ignored])
    .filter([...paths]);
  return withoutBorrowed(root, kept, (path) => read(root, path));
}

/** Nothing for a link, a deleted file, or one so large that it was generated. */
function read(root: string, path: string): string {
  const file = join(root, path);
  const stat = lstatSync(file, { throwIfNoEntry: false });
  return stat?.isFile() && stat.size <= MB ? new TextDecoder().decode(readFileSync(file)) : "";
}
