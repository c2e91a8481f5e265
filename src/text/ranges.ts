/** The numbers that `1-3 5` names, or undefined unless all are from 1 to `most`. */
export function parseRanges(text: string, most: number): number[] | undefined {
  const chosen = new Set<number>();
  for (const part of text
    .trim()
    .replace(/\s*[-–]\s*/g, "-")
    .split(/[\s,]+/)) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from >= 1 && from <= to && to <= most)) return undefined;
    for (let number = from; number <= to; number++) chosen.add(number);
  }
  return [...chosen].sort((a, b) => a - b);
}
