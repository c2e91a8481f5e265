export interface Tokens {
  input: number;
  output: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  cacheRead: number;
}

/** What a request is charged for besides its tokens. */
export interface Surcharges {
  fast: boolean;
  usOnly: boolean;
  webSearches: number;
}

/** US dollars per million tokens. */
export interface Price extends Tokens {
  /** What fast mode multiplies every token price by. */
  fast: number;
  /** A prompt above this many tokens multiplies the whole request by `LONG_PROMPT`. */
  longPromptAbove: number;
}

/** The user's own prices, by model. Cache prices that are left out follow from `input`. */
export type PriceOverrides = Readonly<
  Record<string, Pick<Price, "input" | "output"> & Partial<Tokens & Pick<Price, "fast">>>
>;

const LONG_PROMPT = 5;
const US_ONLY = 1.1;
const WEB_SEARCH_USD = 0.01;
const NO_SURCHARGES: Surcharges = { fast: false, usOnly: false, webSearches: 0 };

const PRICES: readonly (readonly [string[], PriceOverrides[string] & Partial<Price>])[] = [
  [["fable-5-2", "mythos-5-2"], { input: 8, output: 40, cacheRead: 0.2, fast: 2 }],
  [["fable-5-1"], { input: 10, output: 50, cacheRead: 0.25 }],
  [["fable-5", "mythos-5"], { input: 10, output: 50 }],
  [["opus-5-6", "opus-5-5"], { input: 4, output: 20, cacheRead: 0.2, fast: 2 }],
  [["opus-5", "opus-4-8"], { input: 5, output: 25, fast: 2 }],
  [["opus-4-7", "opus-4-6"], { input: 5, output: 25, fast: 6 }],
  [["opus-4-5"], { input: 5, output: 25 }],
  [["opus-4-1", "opus-4"], { input: 15, output: 75 }],
  [["sonnet-5-6", "sonnet-5-5"], { input: 2, output: 10, cacheRead: 0.1 }],
  [["sonnet-5"], { input: 2, output: 10 }],
  [["sonnet-4-6", "sonnet-4-5", "sonnet-4", "3-7-sonnet", "3-5-sonnet"], { input: 3, output: 15 }],
  [["haiku-5-5"], { input: 0.1, output: 0.5, longPromptAbove: 100_000 }],
  [["haiku-4-5"], { input: 1, output: 5 }],
  [["3-5-haiku"], { input: 0.8, output: 4 }],
];

/** Undefined for a model that cst does not know. */
export function priceOf(model: string, overrides: PriceOverrides = {}): Price | undefined {
  const name = shortModelName(model);
  const price = overrideFor(model, overrides) ?? PRICES.find(([models]) => models.includes(name))?.[1];
  return price && withDefaults(price);
}

export interface BudgetPrice {
  price: Price;
  source: "config" | "list" | "stand-in";
}

/**
 * The price that a budget uses for a model known by any of these names; a gateway may rename it. An unknown model is
 * never free: like Claude Code, cst prices it as Opus, or as the dearest Fable if its name suggests that family.
 */
export function budgetPrice(names: string[], overrides: PriceOverrides = {}): BudgetPrice {
  const own = names.map((name) => overrideFor(name, overrides)).find(Boolean);
  if (own) return { price: withDefaults(own), source: "config" };
  const listed = names.map((name) => priceOf(name)).find(Boolean);
  if (listed) return { price: listed, source: "list" };
  const standIn = /fable|mythos/i.test(names.join()) ? { input: 10, output: 50 } : { input: 4, output: 20 };
  return { price: withDefaults({ ...standIn, fast: 2 }), source: "stand-in" };
}

function overrideFor(model: string, overrides: PriceOverrides): PriceOverrides[string] | undefined {
  const own = Object.entries(overrides);
  const name = shortModelName(model);
  return (own.find(([key]) => key === model) ?? own.find(([key]) => shortModelName(key) === name))?.[1];
}

function withDefaults(price: PriceOverrides[string]): Price {
  return {
    cacheWrite5m: price.input * 1.25,
    cacheWrite1h: price.input * 2,
    cacheRead: price.input / 10,
    fast: 1,
    longPromptAbove: Number.POSITIVE_INFINITY,
    ...price,
  };
}

export function costAt(price: Price, tokens: Tokens, surcharges = NO_SURCHARGES): number {
  const { input, output, cacheWrite5m, cacheWrite1h, cacheRead } = tokens;
  const base =
    input * price.input +
    output * price.output +
    cacheWrite5m * price.cacheWrite5m +
    cacheWrite1h * price.cacheWrite1h +
    cacheRead * price.cacheRead;
  const factor =
    (promptSize(tokens) > price.longPromptAbove ? LONG_PROMPT : 1) *
    (surcharges.fast ? price.fast : 1) *
    (surcharges.usOnly ? US_ONLY : 1);
  return (base * factor) / 1e6 + surcharges.webSearches * WEB_SEARCH_USD;
}

export function promptSize(tokens: Tokens): number {
  return tokens.input + tokens.cacheWrite5m + tokens.cacheWrite1h + tokens.cacheRead;
}

/** A model without its provider, date and context size: `us.anthropic.claude-opus-4-20250514-v1:0` is `opus-4`. */
export function shortModelName(model: string): string {
  const name = model.toLowerCase().replace(/\[1m\]$/, "");
  if (!name.includes("claude-")) return name;
  return name
    .replace(/^.*claude-|[-@]\d{8}|-v\d+(:\d+)?(?=@|$)|-latest$/g, "")
    .replaceAll(".", "-")
    .replace(/-0$/, "");
}

/** A sum of dollars, without the noise that adding fractions leaves. */
export function sumUsd(amounts: readonly number[]): number {
  return Number(amounts.reduce((total, usd) => total + usd, 0).toFixed(6));
}

export interface Spend extends Tokens {
  requests: number;
  costUsd: number;
}

export function noSpend(): Spend {
  return { requests: 0, input: 0, output: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, costUsd: 0 };
}

export function addSpend(total: Spend, more: Spend): Spend {
  const sum = noSpend();
  for (const key of Object.keys(sum) as (keyof Spend)[]) sum[key] = total[key] + more[key];
  return sum;
}
