import { distance } from "fastest-levenshtein";

/** The candidate that a mistyped word most likely meant, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/[-_\s]/g, "");
  return (
    candidates
      .map((candidate) => ({ candidate, edits: distance(plain(word), plain(candidate)) }))
      .filter(({ edits }) => edits <= Math.max(2, word.length / 3) && edits < word.length)
      // People rarely mistype the first letter.
      .sort(
        (a, b) =>
          a.edits - b.edits || Number(b.candidate[0] === word[0]) - Number(a.candidate[0] === word[0]),
      )[0]?.candidate
  );
}

/** A sentence to put before a hint, or nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const match = nearest(word, candidates);
  return match === undefined ? "" : `Did you mean ${match}? `;
}
