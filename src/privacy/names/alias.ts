import { fold, foldedName } from "./letters.js";

// Each word of a name has an alias of its own, which takes the word's case: `AcmeCorp` is `Zq1xZq2x` and
// `ACME_CORP` is `ZQ1X_ZQ2X`. So whatever name the model builds from them resolves word by word.
// Any other spelling is described by digits after a `v`. No number starts with 0: `zq0` stands for `zq`.
const ALIAS = /(zq)(?:0|([1-9]\d*)(?:v(\d*))?x)/gi;
const UNFINISHED = /z(?:q(?:\d+(?:v\d*)?)?)?$/i;

/** The alias of word number `serial`, which is `word`, for the way that the text spells it. */
export function aliasFor(serial: number, word: string, spelled: string): string {
  if (spelled === word) return `zq${serial}x`;
  if (spelled === capitalised(word)) return `Zq${serial}x`;
  if (spelled === word.toUpperCase()) return `ZQ${serial}X`;
  return `${/^\p{Lu}/u.test(spelled) ? "Zq" : "zq"}${serial}v${describeSpelling(word, spelled)}x`;
}

/** Keeps text that looks like an alias from being taken for one. */
export function escapeAliases(text: string): string {
  return text.replace(/zq(?=\d)/gi, "$&0");
}

/** Puts the real words back. `words[0]` is word number 1; an alias that was never given out stays. */
export function resolveAliases(text: string, words: readonly string[]): string {
  return text.replace(ALIAS, (alias, prefix: string, serial?: string, spelling?: string) => {
    if (serial === undefined) return prefix;
    const word = words[Number(serial) - 1];
    if (word === undefined) return alias;
    if (spelling !== undefined) return applySpelling(word, spelling);
    if (prefix === "ZQ") return word.toUpperCase();
    return prefix === "Zq" ? capitalised(word) : word;
  });
}

/** Splits streamed text before an ending that more text could turn into an alias. */
export function splitUnfinished(text: string): [ready: string, held: string] {
  const cut = UNFINISHED.exec(text)?.index ?? text.length;
  return [text.slice(0, cut), text.slice(cut)];
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** For each unit: 0 the plain letter, 1 its capital, 2 and a code another form of it, 3 and a code an insertion. */
function describeSpelling(word: string, spelled: string): string {
  const key = foldedName(word);
  let next = 0;
  const steps = spelled.split("").map((unit) => {
    const code = String(unit.charCodeAt(0)).padStart(5, "0");
    if (fold(unit.charCodeAt(0)) !== key.charCodeAt(next)) return `3${code}`;
    const letter = key.charAt(next++);
    return unit === letter ? "0" : unit === letter.toUpperCase() ? "1" : `2${code}`;
  });
  return steps.slice(0, steps.findLastIndex((step) => step !== "0") + 1).join("");
}

function applySpelling(word: string, steps: string): string {
  const key = foldedName(word);
  let next = 0;
  const spelled = steps.replace(/[23]\d{5}|\d/g, (step) => {
    const letter = step.startsWith("3") ? "" : key.charAt(next++);
    if (step.length > 1) return String.fromCharCode(Number(step.slice(1)));
    return step === "1" ? letter.toUpperCase() : letter;
  });
  return spelled + key.slice(next);
}
