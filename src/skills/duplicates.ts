import { type Postings, vectorsOf } from "./postings.js";
import type { Vector } from "./vector.js";

const NEARLY_THE_SAME = 0.8;
/** A near-duplicate shares some of a skill's rarest terms, so only skills that have those terms are compared. */
const RARE_TERMS = 8;
const HOLDERS_PER_TERM = 25;

/** Maps each near-duplicate to the document that it repeats. Those early in `order` are kept. */
export function findDuplicates(postings: Postings, order: readonly number[]): Map<number, number> {
  const vectors = vectorsOf(postings);
  const frequency = new Map<string, number>();
  const frequencyOf = (term: string) => frequency.get(term) ?? 0;
  for (const vector of vectors) for (const term of vector.keys()) frequency.set(term, frequencyOf(term) + 1);
  const keptByTerm = new Map<string, number[]>();
  const duplicates = new Map<number, number>();
  for (const document of order) {
    const vector: Vector = vectors[document] ?? new Map();
    const shared = [...vector.keys()].filter((term) => frequencyOf(term) > 1);
    const rare = shared.sort((a, b) => frequencyOf(a) - frequencyOf(b)).slice(0, RARE_TERMS);
    const candidates = new Set(rare.flatMap((term) => keptByTerm.get(term) ?? []));
    const original = [...candidates].find((other) => cosine(vector, vectors[other]) >= NEARLY_THE_SAME);
    if (original !== undefined) {
      duplicates.set(document, original);
      continue;
    }
    for (const term of shared) {
      const kept = keptByTerm.get(term) ?? [];
      if (kept.length < HOLDERS_PER_TERM) keptByTerm.set(term, [...kept, document]);
    }
  }
  return duplicates;
}

function cosine(one: Vector, other: Vector | undefined): number {
  let total = 0;
  for (const [term, weight] of one) total += weight * (other?.get(term) ?? 0);
  return total;
}
