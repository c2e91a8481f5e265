const LONGEST_LINE = 600;
const SKIP_COUNT = /\b(\d+) (?:skipped|pending|ignored)\b|\bskipped[ =:]+(\d+)/i;
const SKIP_NOTE = /\bSKIP(PED)?\b|\b[Ss]kipping\b|^\W*[Ss]kip(ped)?\b/;

/** Roughly how many tests a line of a check's output says were skipped. */
export function skipsIn(line: string): number {
  if (line.length > LONGEST_LINE) return 0;
  const count = SKIP_COUNT.exec(line);
  return count ? Number(count[1] ?? count[2]) : Number(SKIP_NOTE.test(line));
}
