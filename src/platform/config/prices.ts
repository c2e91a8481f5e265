import * as z from "zod";

const rate = z.number().nonnegative();

const priceSchema = z.strictObject({
  input: rate.describe("US dollars per million uncached input tokens"),
  output: rate.describe("US dollars per million output tokens"),
  cacheRead: rate.optional().describe("Per million tokens read from the cache; 0.1 times input when absent"),
  cacheWrite5m: rate
    .optional()
    .describe("Per million tokens cached for 5 minutes; 1.25 times input when absent"),
  cacheWrite1h: rate.optional().describe("Per million tokens cached for an hour; 2 times input when absent"),
  fast: rate.optional().describe("What fast mode multiplies these prices by; 1 when absent"),
});

export const priceFields = {
  prices: z
    .record(z.string(), priceSchema)
    .default({})
    .describe(
      "Prices by model for budgets and cst explore, in place of the built-in ones or for models that it lacks",
    ),
};
