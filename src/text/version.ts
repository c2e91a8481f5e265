export function isOlder(version: string, other: string): boolean {
  // A numeric `localeCompare` would do, but loading its tables takes 7 ms.
  const padded = (text: string) => text.replace(/\d+/g, (digits) => digits.padStart(10, "0"));
  return padded(version) < padded(other);
}

/** The first version number in a program's output. */
export function versionIn(text: string): string | undefined {
  return /\d+\.\d+(\.\d+)?/.exec(text)?.[0];
}
