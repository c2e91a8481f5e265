/** No key is shorter, and none holds a space. */
const LONG_WORD = /[!-~]{17,}/g;

export type WordSearch = (pattern: RegExp) => RegExpExecArray[];

/** A search with global patterns for keys. It tries them only on long words, which are a small part of most text. */
export function longWordSearch(text: string): WordSearch {
  const words = [...text.matchAll(LONG_WORD)];
  return (pattern) => {
    const matches: RegExpExecArray[] = [];
    for (const { 0: word, index } of words) {
      // matchAll would copy the pattern for each word.
      for (let match = pattern.exec(word); match; match = pattern.exec(word)) {
        match.index += index;
        matches.push(match);
      }
    }
    return matches;
  };
}
