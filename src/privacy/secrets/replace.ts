import { replaceSpans } from "../../text/splice.js";
import { literally } from "../../text/text.js";
import { findSecrets } from "./find.js";
import { type FoundSecret, type KnownSecret, withoutOverlaps } from "./secret.js";
import { ValueIndex } from "./values.js";

export type SecretFinder = (text: string) => FoundSecret[];

/** Redacts only recognised keys and `known` values. It reads no file and starts no git, so the guard can use it. */
export function redactor(known: readonly KnownSecret[], isPublic?: (value: string) => boolean) {
  const find = secretFinder(known, isPublic);
  return (text: string) => replaceSpans(text, find(text), ({ kind }) => `[redacted ${kind}]`);
}

/** A search for recognised secrets and for these values. `isPublic` is asked about a value once it is met. */
export function secretFinder(
  known: readonly KnownSecret[],
  isPublic = (_value: string) => false,
): SecretFinder {
  const values = new ValueIndex();
  const behindNames = new Map<string, RegExp>();
  for (const { name, value, ordinary } of known) {
    if (!ordinary) for (const form of formsOf(value)) values.add(form, `value of ${name}`);
    else behindNames.set(`${name}=${value}`, behindName(name, value));
  }
  return (text) => {
    const exact = values.find(text).filter(({ start, end }) => !isPublic(text.slice(start, end)));
    const named = [...behindNames.values()].flatMap((pattern) =>
      [...text.matchAll(pattern)].map(({ 0: whole, 1: name, 2: value = "", index }) => ({
        start: index + whole.length - value.length,
        end: index + whole.length,
        kind: `value of ${name}`,
      })),
    );
    return withoutOverlaps([...exact, ...named, ...findSecrets(text)]);
  };
}

/** A value as it is, and as JSON, a URL, markup or base64 would have it. */
export function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    // By way of bytes, since half of a surrogate pair would throw.
    encodeURIComponent(bytes.toString()),
    value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
    bytes.toString("base64").replace(/=+$/, ""),
  ];
}

function behindName(name: string, value: string): RegExp {
  return new RegExp(
    `\\b(${literally(name)})["']?\\s{0,9}[=:]\\s{0,9}["'\`]?(${literally(value)})(?!\\w)`,
    "g",
  );
}
