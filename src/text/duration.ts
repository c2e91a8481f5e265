import parse from "parse-duration";

/** The longest delay that a timer can hold. */
const LONGEST_MS = 2 ** 31 - 1;

export const DURATION_EXPECTED = "a duration with a unit, such as 90s, 30m or 2h, of at most 24 days";

/** Milliseconds, or undefined for anything else. A bare number is refused: its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  const parts = text.trim().split(/(?<=[a-z])\s*(?=\d)/i);
  if (!parts.every((part) => /^\d+(\.\d+)?\s*[a-z]+$/i.test(part) && parse(part) !== null)) return undefined;
  const ms = parse(text);
  return ms !== null && ms > 0 && ms <= LONGEST_MS ? ms : undefined;
}
