import { expect, test } from "vitest";
import { SpendMeter } from "../../src/claude/meter.js";
import { parseStreamLine } from "../../src/claude/stream.js";

const OPUS = "claude-opus-5-6";
const event = (type, fields = {}) => ({ type: "stream_event", event: { type, ...fields } });
const start = (usage = {}, model = OPUS) =>
  event("message_start", {
    message: { id: "msg", model, usage: { input_tokens: 1000, output_tokens: 1, ...usage } },
  });
const end = (usage = {}) => [
  event("message_delta", { delta: { stop_reason: "end_turn" }, usage: { output_tokens: 100, ...usage } }),
  event("message_stop"),
];
const result = (byModel) => ({ type: "result", is_error: false, model_usage_since_last_result: byModel });
const THINKING = event("content_block_start", { content_block: { type: "thinking" } });

function meterAfter(lines, prices = {}) {
  const meter = new SpendMeter(prices);
  for (const line of lines.flat())
    meter.add(parseStreamLine(JSON.stringify(line)) ?? expect.unreachable(), 0);
  return meter;
}

test("an interrupted call is priced as Claude Code would have: with 1-hour cache writes and fast mode", () => {
  const usage = {
    cache_creation_input_tokens: 500,
    cache_creation: { ephemeral_1h_input_tokens: 400 },
    speed: "fast",
  };
  const meter = meterAfter([start(usage), end(), start(usage), end()]);
  // The figure that Claude Code 2.1.358 reports for these two replies.
  expect(meter.total).toMatchObject({ requests: 2, cacheWrite1h: 800, costUsd: expect.closeTo(0.0388, 9) });
  expect(meter.isEstimated).toBe(false);
});

test("a gateway may give its counts only at a reply's end", () => {
  const { total } = meterAfter([start({ input_tokens: 0 }), end({ input_tokens: 5000 })]);
  expect(total).toMatchObject({ input: 5000, output: 100 });
});

test("hidden thinking that is cut off counts by Claude Code's estimate, or else by its time", () => {
  const told = meterAfter([
    start(),
    THINKING,
    { type: "system", subtype: "thinking_tokens", estimated_tokens_delta: 9000 },
  ]);
  const silent = meterAfter([start(), THINKING]);
  silent.passTime(60_000);
  expect([told.total.output, silent.total.output]).toEqual([9000, 4800]);
});

test("the result does not wipe out the output of a dropped stream", () => {
  const written = event("content_block_delta", { delta: { text: "x".repeat(3000) } });
  const meter = meterAfter([
    [
      start(),
      written,
      event("message_delta", { delta: {}, usage: { output_tokens: 1 } }),
      event("message_stop"),
    ],
    [start(), ...end()],
    result({ [OPUS]: { inputTokens: 2000, outputTokens: 101, costUSD: 0.01002, costBasis: "list" } }),
  ]);
  expect(meter.total).toMatchObject({
    requests: 2,
    input: 2000,
    output: 1100,
    costUsd: expect.closeTo(0.03, 9),
  });
  expect(meter.isEstimated).toBe(true);
});

test.each([
  [
    "the user's price for the name that was asked for",
    { asked: { input: 1, output: 0 } },
    "unknown",
    0.003,
    [],
  ],
  [
    "the user's price for the name that answered",
    { answered: { input: 2, output: 0 } },
    "unknown",
    0.006,
    [],
  ],
  ["the stand-in, where Claude Code only guesses", {}, "unknown", 0.018, ["asked"]],
  ["Claude Code's figure, where it knows the model", {}, "list", 0.009, []],
])("requests that only the result shows count at %s", (_, prices, costBasis, usd, unpriced) => {
  const meter = meterAfter(
    [
      { type: "system", subtype: "init", model: "asked" },
      [start({}, "answered"), ...end()],
      result({ asked: { inputTokens: 3000, outputTokens: 300, costUSD: 0.009, costBasis } }),
    ],
    prices,
  );
  expect(meter.total.costUsd).toBeCloseTo(usd, 9);
  expect(meter.unpricedModels).toEqual(unpriced);
});

test("a reply that was not streamed counts once, whatever its number of blocks", () => {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const block = (request_id) => ({
    type: "assistant",
    request_id,
    message: { id: "msg", model: OPUS, content: [], stop_reason: "tool_use", usage },
  });
  const { total } = meterAfter([start(), event("message_stop"), block("a"), block("a"), block("b")]);
  expect(total).toMatchObject({ requests: 3, input: 3000, output: 201 });
});
