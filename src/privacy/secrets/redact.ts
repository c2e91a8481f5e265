import { isPublic, knownSecrets } from "./known.js";
import { redactor } from "./replace.js";
import type { KnownSecret } from "./secret.js";

type Redact = (text: string) => string;

/**
 * The text with `[redacted KIND]` in place of each recognised key and each credential that cst knows.
 * All that cst writes goes through this. JSON stays JSON, and lines stay lines.
 */
export const redactSecrets: Redact = redactorOf(({ credential }) => credential);

/** Also takes out the hosts and other settings of env files, but for those in `wanted`: for text that leaves this machine. */
export function redactorWithSettings(wanted = ""): Redact {
  return redactorOf(({ credential, value }) => credential || !wanted.includes(value));
}

/** A copy of a JSON value with each of its strings redacted. */
export function redactStrings<T>(value: T, redact = redactSecrets): T {
  return JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "string" ? redact(item) : item));
}

function redactorOf(counts: (secret: KnownSecret) => boolean): Redact {
  let made: { known: readonly KnownSecret[]; redact: Redact } | undefined;
  return (text) => {
    if (!text) return text;
    const known = knownSecrets();
    if (made?.known !== known) made = { known, redact: redactor(known.filter(counts), isPublic) };
    return made.redact(text);
  };
}
