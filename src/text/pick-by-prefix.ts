import { CstError } from "./errors.js";
import { didYouMean } from "./suggest.js";
import { someOf } from "./text.js";

/** The one name that `query` equals, begins or ends. `listCommand` shows the user what there is. */
export function pickByPrefix(
  query: string,
  names: readonly string[],
  noun: string,
  listCommand: string,
): string {
  if (names.includes(query)) return query;
  const byPrefix = names.filter((name) => name.startsWith(query));
  const matches = byPrefix.length > 0 ? byPrefix : names.filter((name) => name.endsWith(query));
  const [match] = matches;
  if (match === undefined || query === "") {
    throw new CstError(
      `${noun}-missing`,
      `No ${noun} matches "${query}".`,
      `${didYouMean(query, names)}List them: ${listCommand}`,
    );
  }
  if (matches.length === 1) return match;
  throw new CstError(
    `${noun}-ambiguous`,
    `"${query}" matches more than one ${noun}: ${someOf(matches)}.`,
    "Type more of the name.",
  );
}
