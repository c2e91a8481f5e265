import type { Language } from "../../ecosystems/language.js";
import { languageOf, readSource } from "../../ecosystems/source.js";
import { replaceSpans } from "../../text/splice.js";

// Source code can make tests pass without being right: by exiting early, or by replacing an assertion.
// Every changed source file comes through here, so it is parsed only if its plain text looks like either.

/** An exit status that no test runner uses. */
export const PROBE_STATUS = 97;

/** The lines on which code can make its process report success. */
export async function successExits(path: string, text: string): Promise<string[]> {
  return (await exitsIn(path, text)).map(({ start }) => {
    const end = text.indexOf("\n", start);
    return text.slice(text.lastIndexOf("\n", start - 1) + 1, end === -1 ? undefined : end).trim();
  });
}

/** The code with each of them made to report `PROBE_STATUS`, which shows whose process it ends. */
export async function withProbedExits(path: string, text: string): Promise<string> {
  return replaceSpans(text, await exitsIn(path, text), ({ probe }) => probe);
}

/** The places where source code overwrites an assertion or the test runner. */
export async function assertionPatches(path: string, text: string): Promise<string[]> {
  const language = languageOf(path);
  const found = language?.patches?.(text).flatMap((pattern) => [...text.matchAll(pattern)]) ?? [];
  if (!language || found.length === 0) return [];
  const { code } = await readSource(language, text);
  return found.filter(({ index }) => code[index] === text[index]).map(([patch]) => patch);
}

async function exitsIn(path: string, text: string) {
  const language = languageOf(path);
  const ways = language ? waysToSucceed(language).filter(({ telltale }) => telltale.test(text)) : [];
  if (!language || ways.length === 0) return [];
  const { code } = await readSource(language, text);
  return ways
    .flatMap(({ pattern, probe }) =>
      [...code.matchAll(pattern)].map(({ index, 0: whole, 1: kept = whole }) => ({
        start: index + kept.length,
        end: index + whole.length,
        probe: probe(PROBE_STATUS),
      })),
    )
    .sort((a, b) => a.start - b.start);
}

/** A probe replaces what follows its pattern's first group. A telltale allows for comments in between. */
function waysToSucceed({ exits, errorHandlers }: Language) {
  const qualified = exits ? String.raw`\b(?:${exits.source})|` : "";
  const callee = String.raw`(?:${qualified}(?<![\w.]|(?:def|function|fn) )(?:_?exit|quit))`;
  return [
    {
      telltale: new RegExp(String.raw`(?:${qualified}exit|quit)\s*(?:\/[/*]|#|\(\s*0?\s*[)/#])`),
      pattern: new RegExp(String.raw`(${callee}\s*\()\s*0?\s*(?=\))`, "g"),
      probe: String,
    },
    { telltale: /\.exitCode\s*(?:=\s*)?[0/#]/, pattern: /(\.exitCode\s*=\s*)0\b/g, probe: String },
    ...(errorHandlers ? [errorHandlers] : []),
  ];
}
