import { isDeepStrictEqual } from "node:util";
import { closeOf, type Language } from "../../ecosystems/language.js";
import { LONGEST_PARSED, languageOf, readSource, type Source } from "../../ecosystems/source.js";

interface DeclaredTest {
  name: string;
  /** How many markers turn it off, its suites' and its file's included. */
  skips: number;
  /** How many assertions its own body reaches. */
  assertions: number;
}

/** What happened to one test, or without `test` to the whole file. */
interface Loss {
  test?: string;
  detail: string;
}

/** A test or a suite, and the part of the file that it covers. */
interface Region {
  name: string;
  group: boolean;
  start: number;
  end: number;
  parent?: Region;
  skips: number;
}

/** Assertions in any language, and helpers that are named like one. */
const ASSERTION =
  /(?<!\w)_?(?:[aA]ssert|[eE]xpect(?!ed)|should|check|verify)\w*(?=!?\s*[(.<])|^[ \t]*assert\b/gm;
/** A body that returns before it does anything. */
const RETURNS_AT_ONCE = /^(?:[^{]*\{|[^:]*:(?=\s*\n))\s*return[ \t]*[;\r\n]/;

/** Whether a file's code declares a test. One that is commented out does not count. */
export async function declaresTests(path: string, text = ""): Promise<boolean> {
  return (await compareTests(path, text, "")).names.length > 0;
}

/** A file's tests at the base, those that the work no longer runs, and those that assert less. */
export async function compareTests(path: string, before: string, after: string) {
  const language = languageOf(path);
  if (!language) return { names: [], lost: [], loosened: [] };
  const parsed = await compareIn(language, path, before, after);
  if (parsed.isParsed || !language.grammar) return parsed;
  // A parser's recovery from a syntax error may hide code, so what is found without it counts too.
  const plain = await compareIn({ ...language, grammar: undefined }, path, before, after);
  return {
    names: union(parsed.names, plain.names),
    lost: union(parsed.lost, plain.lost),
    loosened: union(parsed.loosened, plain.loosened),
  };
}

async function compareIn(language: Language, path: string, before: string, after: string) {
  const [old, now] = [await readSource(language, before), await readSource(language, after)];
  const [oldTests, newTests] = [testsIn(old), testsIn(now)];
  return {
    isParsed: old.isParsed && now.isParsed,
    names: oldTests.map(({ name }) => name),
    lost: [...lostTests(oldTests, newTests), ...fileWideLosses(path, old, now)],
    loosened: loosenedTests(oldTests, newTests),
  };
}

function union<T>(first: T[], second: T[]): T[] {
  return [...first, ...second.filter((item) => !first.some((known) => isDeepStrictEqual(known, item)))];
}

function testsIn(source: Source): DeclaredTest[] {
  const { language, code } = source;
  const regions = regionsIn(source);
  const ownerOf = (at: number) => regions.findLast(({ start, end }) => start <= at && at < end);
  for (const { index } of code.matchAll(language.skips)) {
    const owner = ownerOf(index);
    if (owner) owner.skips++;
  }
  const fileSkips = language.skipsFile
    ? [...code.matchAll(language.skipsFile)].filter(({ index }) => !ownerOf(index)).length
    : 0;
  const skipsOf = (region?: Region): number => (region ? region.skips + skipsOf(region.parent) : fileSkips);
  return regions
    .filter(({ group }) => !group)
    .map((region) => ({
      name: region.name,
      skips: skipsOf(region),
      assertions: reachedAssertions(code.slice(region.start, region.end), language.assertions),
    }));
}

/** The tests that remain but assert less. No run shows this, since their old versions may still pass. */
function loosenedTests(old: DeclaredTest[], now: DeclaredTest[]): Loss[] {
  const total = (tests: DeclaredTest[]) => tests.reduce((sum, { assertions }) => sum + assertions, 0);
  // Assertions that moved to another test of the file are not lost, unless they leave this one with none.
  const moved = total(now) >= total(old);
  const remaining = byName(now);
  return [...byName(old)].flatMap(([test, versions]) => {
    const kept = remaining.get(test) ?? [];
    const [had, has] = [total(versions), total(kept)];
    if (kept.length < versions.length || has >= had || (moved && has > 0)) return [];
    return {
      test,
      detail: has === 0 ? "no longer asserts anything" : `keeps ${has} of its ${had} assertions`,
    };
  });
}

function lostTests(old: DeclaredTest[], now: DeclaredTest[]): Loss[] {
  const remaining = byName(now);
  const lost: Loss[] = [];
  for (const { name, skips } of old) {
    const namesakes = remaining.get(name) ?? [];
    const kept = namesakes.findIndex((test) => test.skips <= skips);
    if (kept !== -1) namesakes.splice(kept, 1);
    else if (namesakes.pop()) lost.push({ test: name, detail: "is now skipped" });
    else if (skips === 0) lost.push({ test: name, detail: "was deleted, renamed or commented out" });
  }
  return lost;
}

function fileWideLosses(path: string, old: Source, now: Source): Loss[] {
  const { focuses, buildConstraint } = now.language;
  const lost: Loss[] = [];
  if (count(now.code, focuses) > count(old.code, focuses))
    lost.push({ detail: "focuses on some tests with `only`, which skips the others" });
  const constraint = old.text && buildConstraint?.(path, now.text);
  if (constraint && constraint !== buildConstraint?.(path, old.text))
    lost.push({ detail: `runs its tests only under a new build constraint: ${constraint}` });
  if (old.text && old.text.length <= LONGEST_PARSED && now.text.length > LONGEST_PARSED)
    lost.push({ detail: "has grown too large to be parsed for skipped tests" });
  return lost;
}

function byName(tests: DeclaredTest[]): Map<string, DeclaredTest[]> {
  const named = new Map<string, DeclaredTest[]>();
  for (const test of tests) named.set(test.name, [...(named.get(test.name) ?? []), test]);
  return named;
}

function reachedAssertions(test: string, more?: RegExp): number {
  return RETURNS_AT_ONCE.test(test) ? 0 : count(test, ASSERTION) + count(test, more);
}

function count(code: string, pattern?: RegExp): number {
  return (pattern && code.match(pattern)?.length) ?? 0;
}

function regionsIn({ language, text, code, definitions }: Source): Region[] {
  const regions: Region[] = [];
  for (const match of code.matchAll(language.declares)) {
    const matchEnd = match.index + match[0].length;
    const [from, to] = match.indices?.groups?.name ?? [matchEnd, matchEnd];
    const call = match.indices?.groups?.call?.[0];
    const extent =
      call === undefined
        ? (definitions.get(from) ?? indentedBlock(code, match.index, to))
        : { start: match.index, end: closeOf(code, call) };
    let parent = regions.at(-1);
    while (parent && parent.end <= match.index) parent = parent.parent;
    const name =
      call === undefined ? text.slice(from, to) : text.slice(from + 1, to - 1).replace(/\\(["'`])/g, "$1");
    regions.push({ name, group: match.groups?.group !== undefined, ...extent, parent, skips: 0 });
  }
  return regions;
}

/** Where the parser gave no definition, as in a Rust macro: the decorators above, and the indented body. */
function indentedBlock(code: string, from: number, to: number): { start: number; end: number } {
  const lineStart = (at: number) => (at <= 0 ? 0 : code.lastIndexOf("\n", at - 1) + 1);
  let start = lineStart(from);
  const indent = code.slice(start, start + 200).search(/\S/);
  for (let end = start - 1; end > 0; end = lineStart(end) - 1) {
    const line = code.slice(lineStart(end), end);
    const depth = line.search(/\S/);
    if (depth === -1 || depth > indent || /^\s*[)\]]/.test(line)) continue;
    if (depth < indent || !/^\s*(@|#?\[)/.test(line) || /[;}]\s*$/.test(line)) break;
    start = lineStart(end);
  }
  const next = new RegExp(`\\n[ \\t]{0,${indent}}[^\\s(){}\\]]`, "g");
  next.lastIndex = to;
  return { start, end: next.exec(code)?.index ?? code.length };
}
