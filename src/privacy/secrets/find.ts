import { assignedSecrets } from "./assignments.js";
import { CONTEXT_FORMATS, KEY_FORMATS, longWordSearch } from "./formats.js";
import { privateKeyLines } from "./private-keys.js";
import { type FoundSecret, withoutOverlaps } from "./secret.js";
import { looksLikePassword, looksRandom } from "./value-shape.js";

const KINDS = Object.keys(KEY_FORMATS);
// A key starts a word, or follows an escape such as the `\n` of a JSON log, the `%3D` of a URL or a colour code.
const KEYS = new RegExp(
  `(?<![A-Za-z0-9](?<!\\\\[nrt]|%[0-9A-F]{2}|\\[[0-9;]{1,12}m))(?:${Object.values(KEY_FORMATS)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);
const CONTEXTS = Object.entries(CONTEXT_FORMATS).map(([kind, { source, flags }]) => ({
  kind,
  pattern: new RegExp(source, `${flags}g`),
  looksRight: kind.endsWith("password") ? looksLikePassword : looksRandom,
}));

/** The secrets that a text gives away by itself, in order and without overlaps. */
export function findSecrets(text: string): FoundSecret[] {
  const inLongWords = longWordSearch(text);
  const found = privateKeyLines(text, inLongWords);
  for (const match of inLongWords(KEYS)) {
    const kind = KINDS[match.indexOf(match[0], 1) - 1] ?? "key";
    found.push({ start: match.index, end: match.index + match[0].length, kind });
  }
  for (const { kind, pattern, looksRight } of CONTEXTS) {
    const matches = kind === "prefixed token" ? inLongWords(pattern) : text.matchAll(pattern);
    for (const { 0: whole, 1: value = "", index } of matches) {
      const end = index + whole.length;
      if (looksRight(value)) found.push({ start: end - value.length, end, kind });
    }
  }
  return withoutOverlaps(found.concat(assignedSecrets(text)));
}
