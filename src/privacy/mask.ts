import { createHmac, randomBytes } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "../platform/lock.js";
import { readText } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";
import { replaceSpans } from "../text/splice.js";
import { NameCodec } from "./names/codec.js";
import { isPublic, knownSecrets } from "./secrets/known.js";
import { secretFinder } from "./secrets/replace.js";
import { type KnownSecret, withoutOverlaps } from "./secrets/secret.js";
import { ValueIndex } from "./secrets/values.js";
import { openTokenMap, tokenMapPath } from "./token-map.js";

export interface Replacements {
  names: number;
  secrets: number;
}

const PLACEHOLDER = /CST_SECRET_[0-9A-F]{12}/g;

/** What stands between this machine and the model: aliases for names, placeholders for secrets. */
export class Mask {
  /** By placeholder. Held in memory only; a resumed conversation sends them again, which refills it. */
  readonly #secrets = new Map<string, string>();
  readonly #find;
  /** Secrets found by context, as in `password=…`: the bare value may turn up later in a command. */
  readonly #recognised = new ValueIndex();

  constructor(
    readonly names: NameCodec,
    known: readonly KnownSecret[],
    private readonly salt: string,
  ) {
    this.#find = secretFinder(known, isPublic);
  }

  hide(text: string): Replacements & { text: string } {
    const plain = this.#find(text);
    for (const { start, end, kind } of plain)
      if (!kind.startsWith("value of")) this.#recognised.add(text.slice(start, end), kind);
    const found = withoutOverlaps([...plain, ...this.#recognised.find(text)]);
    const safe = replaceSpans(text, found, ({ start, end }) => this.#placeholder(text.slice(start, end)));
    const { text: hidden, count } = this.names.encode(safe);
    return { text: hidden, names: count, secrets: found.length };
  }

  /** Undoes `hide`. For names alone, use `names.decode`. */
  reveal(text: string): string {
    return this.names.decode(text).replace(PLACEHOLDER, (found) => this.#secrets.get(found) ?? found);
  }

  #placeholder(secret: string): string {
    const digest = createHmac("sha256", this.salt).update(secret).digest("hex");
    const placeholder = `CST_SECRET_${digest.slice(0, 12).toUpperCase()}`;
    this.#secrets.set(placeholder, secret);
    return placeholder;
  }
}

/** A mask for these terms, for all the values that cst knows, and for `more`. */
export async function openMask(
  repository: Repository,
  terms: readonly string[],
  more: readonly KnownSecret[] = [],
): Promise<Mask> {
  const known = [...more, ...knownSecrets()];
  if (terms.length === 0 && !existsSync(tokenMapPath(repository)))
    return new Mask(new NameCodec([]), known, await saltOf(repository));
  const { map, names } = await openTokenMap(repository, terms);
  return new Mask(names, known, map.salt);
}

/** Kept, so that a resumed conversation gets the same placeholders and its prompt cache holds. */
function saltOf({ stateDir }: Repository): Promise<string> {
  const path = join(stateDir, "salt");
  return withLock(`${path}.lock`, () => {
    const kept = readText(path);
    if (kept) return kept;
    const salt = randomBytes(16).toString("hex");
    writeFileSync(path, salt, { mode: 0o600 });
    return salt;
  });
}
