/** A part of a file, and the key under which the other version of the file has it. */
export interface Span {
  key: string;
  start: number;
  end: number;
}

export type FindSpans = (text: string) => Span[];

/** `target` with its spans swapped for the donor's. Those that only the donor has go before `closing`. */
export function splice(target: string, donor: string, find: FindSpans, closing?: string): string {
  const spare = find(donor);
  const take = (key: string) => {
    const at = spare.findIndex((span) => span.key === key);
    const [span] = at === -1 ? [] : spare.splice(at, 1);
    return span ? donor.slice(span.start, span.end) : "";
  };
  let text = "";
  let from = 0;
  for (const { key, start, end } of find(target)) {
    const [gap, swapped] = [target.slice(from, start), take(key)];
    // A formatter among the checks would fail on the blank lines left behind.
    text += swapped ? gap + swapped : gap.trimEnd();
    from = end;
  }
  text += target.slice(from);
  const rest = spare.map(({ start, end }) => `\n${donor.slice(start, end)}\n`).join("");
  const at = closing && text.includes(closing) ? text.lastIndexOf(closing) : text.length;
  return text.slice(0, at) + rest + text.slice(at);
}

/** Spans that one pattern matches whole; its first group is the key. */
export function spansOf(pattern: RegExp): FindSpans {
  return (text) =>
    [...text.matchAll(pattern)].map((match) => ({
      key: match[1] ?? "",
      start: match.index,
      end: match.index + match[0].length,
    }));
}

/** The text with each span replaced. The spans are in order and do not overlap. */
export function replaceSpans<Part extends Omit<Span, "key">>(
  text: string,
  spans: readonly Part[],
  replacement: (span: Part) => string,
): string {
  const parts = spans.map((span, at) => text.slice(spans[at - 1]?.end ?? 0, span.start) + replacement(span));
  return parts.join("") + text.slice(spans.at(-1)?.end ?? 0);
}
