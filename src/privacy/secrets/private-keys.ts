import type { WordSearch } from "./formats.js";
import type { FoundSecret } from "./secret.js";
import { looksRandom } from "./value-shape.js";

export const PRIVATE_KEY = "private key";

const FULL_LINE = /(?:(?<![A-Za-z0-9/\\])|(?<=\\[nrt]))[A-Za-z0-9/][A-Za-z0-9+/=]{38,}/g;
/** A key's last line is as long as what was left over. It follows at once, or before the line that ends the key. */
const NEXT_LINE =
  /(?<=^(?:\r?\n|\\r?\\?n)(?:[ \t]{0,9}\d{1,6}[\t→:]|[+-])?[ \t]{0,20})(?:[A-Za-z0-9+/=]{4}){1,9}(?=\r?\n|\\[rn]|$)/;
const LAST_LINE = /(?<=\s|\\n|[:→+"'-])[A-Za-z0-9/][A-Za-z0-9+/=]{3,37}(?=(?:\\[rn]|[^A-Za-z]){1,12}$)/;
/** Room between two lines of a key for headers, line numbers or the file name that grep prints. */
const GAP = 200;
/** How the encodings of private keys begin: PKCS #8 and #1, elliptic curves, and OpenSSH's own. */
const FIRST_LINE =
  /^(?:MI[IG].{3}[AI][BQ]AD?A[NAK]|MI[GH].AgEAM[BA]|MIG.AgEBBD|MIH.AgEBBE|MH[cQ]CAQEE|M[CE][4c]CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE)/;
/** The width of a line in PEM and in OpenSSH's format. A `+` at its start is taken for a diff's. */
const WIDTHS = [63, 64, 69, 70];

type Line = Omit<FoundSecret, "kind">;

/**
 * Line by line, so that a key is found behind line numbers, in a diff or a JSON string, and when it is shown
 * without its start, its end or both.
 */
export function privateKeyLines(text: string, inLongWords: WordSearch): FoundSecret[] {
  return blocksIn(text, inLongWords).flatMap((lines) => {
    const [start, end] = [lines[0]?.start ?? 0, lines.at(-1)?.end ?? 0];
    // A long name or a commit's id may stand beside a mention of a key.
    if (!lines.some((line) => isBase64(text.slice(line.start, line.end)))) return [];
    const before = text.slice(Math.max(0, start - GAP), start);
    const after = text.slice(end, end + GAP);
    const opening = [...before.matchAll(/-----(BEGIN|END) [A-Z\d ]{1,40}-----|Private-Lines: \d/g)].at(-1);
    const closing = /-----(BEGIN|END) [A-Z\d ]{1,40}-----/.exec(after);
    const marks = [opening?.[1] !== "END" && opening?.[0], closing?.[1] === "END" && closing[0]].filter(
      Boolean,
    );
    if (marks.length > 0 ? /private/i.test(marks.join()) : FIRST_LINE.test(text.slice(start, start + 40))) {
      const last = closing ? LAST_LINE.exec(after.slice(0, closing.index)) : NEXT_LINE.exec(after);
      const rest = last ? [{ start: end + last.index, end: end + last.index + last[0].length }] : [];
      return [...lines, ...rest].map((line) => ({ ...line, kind: PRIVATE_KEY }));
    }
    // A certificate or another block that says what it is.
    if (marks.length > 0) return [];
    const middle = lines.filter((line) => isMiddleLine(text, line));
    return middle.length < 2 ? [] : middle.map((line) => ({ ...line, kind: "part of a key" }));
  });
}

/** Long runs of base64, grouped with those close by. */
function blocksIn(text: string, inLongWords: WordSearch): Line[][] {
  const blocks: Line[][] = [];
  let reached = Number.NEGATIVE_INFINITY;
  for (const { 0: line, index: start } of inLongWords(FULL_LINE)) {
    if (start - reached > GAP || text.slice(reached, start).includes("-----")) blocks.push([]);
    reached = start + line.length;
    blocks.at(-1)?.push({ start, end: reached });
  }
  return blocks;
}

function isMiddleLine(text: string, { start, end }: Line): boolean {
  const line = text.slice(start, end);
  return (
    WIDTHS.includes(line.length) &&
    /^(?:\r?\n|\\[rn]|$)/.test(text.slice(end, end + 2)) &&
    // Not the digest in a lockfile.
    !/sha\d+-\+?$/.test(text.slice(Math.max(0, start - 8), start)) &&
    isBase64(line)
  );
}

function isBase64(line: string): boolean {
  return /[a-z]/.test(line) && /[G-Z]/.test(line) && looksRandom(line);
}
