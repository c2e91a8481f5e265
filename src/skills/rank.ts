import { lookUp, nearTerm, type Postings } from "./postings.js";
import { countWords, type Vector } from "./vector.js";

const MAX_QUERY = 20_000;
/** The weight of a word that is not in the task's title. */
const BODY_WEIGHT = 0.2;
const MISSPELT_WEIGHT = 0.5;
/** Added to a query's length, so that one word in common is not a perfect match for a short query. */
const LENGTH_PIVOT = 4;
/** Added to the number of skills, since a few say little about which words are rare. */
const PRIOR_SKILLS = 40;

/**
 * Each document's TF-IDF cosine with the query, from 0 to 1. It takes the square root of each word's
 * part, because two words in common are much better evidence than one, however rare.
 */
export function scoreAll(postings: Postings, query: string): Float64Array {
  const text = query.slice(0, MAX_QUERY);
  const words = countWords(text);
  const title = titleWords(text) ?? words;
  const scores = new Float64Array(postings.documents);
  let length = LENGTH_PIVOT;
  for (const [stem, { count, terms }] of words) {
    const weight = (1 + Math.log(count)) * (title.has(stem) ? 1 : BODY_WEIGHT);
    const { size, products } = matchWord(postings, terms);
    length += weight * size;
    for (const [document, product] of products)
      scores[document] = (scores[document] ?? 0) + Math.sqrt(weight * product);
  }
  // Among more skills, one is likelier to share a word by chance. Past 50, rarity accounts for that.
  const chance = Math.log(Math.min(postings.documents, 50) + 4) / Math.log(5);
  return scores.map((score) => Math.tanh(score / Math.sqrt(length) / chance));
}

/** The words of the first line that says something, which "## Summary" does not. */
function titleWords(text: string): Map<string, unknown> | undefined {
  return text
    .split("\n", 10)
    .map((line) => countWords(line))
    .find(({ size }) => size >= 3);
}

/** The length of a word's vector, and its product with each document that shares a term. */
function matchWord(postings: Postings, terms: Vector): { size: number; products: Map<number, number> } {
  const total = postings.documents + PRIOR_SKILLS;
  const products = new Map<number, number>();
  let size = 0;
  for (const [term, share] of terms) {
    const exact = lookUp(postings, term);
    // Only an unknown word is taken for a typo; one that has synonyms is spelled right.
    const near = exact.length === 0 && terms.size === 1 ? nearTerm(postings, term) : undefined;
    const holders = near === undefined ? exact : lookUp(postings, near);
    const weight = (share * Math.log(total / (holders.length + 1))) / Math.log(total);
    size = Math.hypot(size, weight);
    const trusted = near === undefined ? weight : weight * MISSPELT_WEIGHT;
    for (const holder of holders)
      products.set(holder.document, (products.get(holder.document) ?? 0) + trusted * holder.weight);
  }
  return { size, products };
}
