import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTranscript } from "../../src/explore/ledger/read-file.js";
import * as Row from "../../src/explore/ledger/rows.js";
import { recognise } from "../../src/explore/ledger/shapes.js";
import { jsonl, prompt, response } from "../helpers/ledger.js";
import { scratchFolder } from "../helpers/workspace.js";

/** The accounting rules, written the slow and obvious way. */
function plainReading(text) {
  const requests = new Map();
  for (const line of text.split("\n")) {
    let record = Object.create(null);
    try {
      record = JSON.parse(line);
    } catch {
      continue;
    }
    if (record.data?.type === "agent_progress") record = record.data.message;
    if (record.type !== "assistant" || record.message.model === "<synthetic>") continue;
    const { id, model, usage, stop_reason } = record.message;
    const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
    const copy = {
      model,
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheWrite5m: usage.cache_creation_input_tokens - cacheWrite1h,
      cacheWrite1h,
      cacheRead: usage.cache_read_input_tokens,
      webSearches: usage.server_tool_use?.web_search_requests ?? 0,
      fast: usage.speed === "fast",
      usOnly: usage.inference_geo === "us",
    };
    requests.set(id, [
      ...(requests.get(id) ?? []),
      { copy, time: Date.parse(record.timestamp), done: !!stop_reason },
    ]);
  }
  return [...requests.values()].map((copies) => ({
    ...copies.toSorted((a, b) => b.copy.output - a.copy.output || b.done - a.done)[0].copy,
    time: Math.min(...copies.map(({ time }) => time)),
    finished: copies.some(({ done }) => done),
  }));
}

function requestsIn({ rows, names }) {
  return Array.from({ length: Row.rowCount(rows) }, (_, at) => ({
    model: names[Row.modelAt(rows, at)],
    ...Row.chargesAt(rows, at),
    time: Row.timeAt(rows, at),
    finished: Boolean(Row.flagsAt(rows, at) & Row.FINISHED),
  }));
}

const decoy = response("decoy", { output: 999_999 });
const FINAL_OUTPUT = 500;
const count = fc.nat(200_000);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.constantFrom(JSON.stringify(decoy), '],"stop_reason":null', "\ud83d", "\\", "é\u2028".repeat(400)),
);
const anyValue = fc.oneof(
  anyText,
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(decoy, decoy.message, prompt()),
);

const responses = fc
  .tuple(
    fc.constantFrom("a", "b", "c", "d", "e", "f"),
    fc.record({
      model: fc.constantFrom("claude-opus-5-6", "us.anthropic.claude-opus-4-6-v1:0", "模型", "<synthetic>"),
      output: fc.oneof(fc.nat(FINAL_OUTPUT), fc.constant(FINAL_OUTPUT)),
      stop: fc.constantFrom(null, "end_turn"),
      content: fc.array(
        anyValue.map((input) => ({ type: "tool_use", id: "t", input })),
        { maxLength: 2 },
      ),
      timestamp: fc.nat(1e9).map((offset) => new Date(1.77e12 + offset).toISOString()),
      isSidechain: fc.boolean(),
      gitBranch: anyText,
    }),
    fc.record({
      input_tokens: count,
      cache_creation_input_tokens: count.map((tokens) => tokens + 200_000),
      cache_read_input_tokens: count,
      server_tool_use: maybe(fc.record({ web_search_requests: fc.nat(3) })),
      cache_creation: maybe(fc.record({ ephemeral_1h_input_tokens: count })),
      inference_geo: maybe(fc.constantFrom("", "us")),
      iterations: maybe(fc.constantFrom([], [{ input_tokens: 7, type: "message" }])),
      speed: maybe(fc.constantFrom("standard", "fast")),
    }),
  )
  .map(([id, fields, usage]) =>
    response(id, { ...fields, ...(fields.stop && { output: FINAL_OUTPUT }), usage }),
  );

/** The same record with its keys rotated, as versions of Claude Code differ. */
const rotated = (object, by) => {
  const entries = Object.entries(object);
  return Object.fromEntries([
    ...entries.slice(by % entries.length),
    ...entries.slice(0, by % entries.length),
  ]);
};
const records = fc.oneof(
  { weight: 6, arbitrary: responses },
  anyValue.map((toolUseResult) => prompt({ toolUseResult })),
  fc.tuple(responses, fc.nat()).map(([line, by]) => rotated(line, by)),
  fc.tuple(responses, fc.nat()).map(([line, by]) => ({ ...line, message: rotated(line.message, by) })),
  fc.tuple(responses, anyValue).map(([line, extra]) => ({ ...line, extra })),
  fc.tuple(anyValue, fc.nat()).map(([toolUseResult, by]) => rotated(prompt({ toolUseResult }), by)),
  fc.tuple(responses, fc.nat()).map(([message, by]) => ({
    type: "progress",
    data: rotated({ message, type: "agent_progress" }, by),
  })),
  responses.map((line) => ({ ...line, type: "api-request-blob" })),
);
const whole = records.map((record) => JSON.stringify(record));
const cut = fc.tuple(whole, fc.nat()).map(([line, length]) => line.slice(0, length % line.length));
const lines = fc.oneof(
  { weight: 6, arbitrary: whole },
  cut,
  // A process was killed in the middle of a line, and the next one wrote on.
  fc.tuple(cut, whole).map((parts) => parts.join("")),
);
const transcripts = fc
  .tuple(fc.array(lines, { maxLength: 20, size: "max" }), fc.constantFrom("\n", "\r\n"), fc.boolean())
  .map(([all, newline, closed]) =>
    Buffer.from(jsonl([prompt()]) + all.join(newline) + (closed ? newline : "")),
  );

test("the fast reader agrees with JSON.parse, whatever the size of its buffer", () => {
  const path = join(scratchFolder(), "s.jsonl");
  fc.assert(
    fc.property(transcripts, fc.integer({ min: 16, max: 8000 }), (bytes, chunkBytes) => {
      writeFileSync(path, bytes);
      const { reading } = readTranscript(path, undefined, { chunkBytes, lineBytes: 1e6 });
      expect(requestsIn(reading)).toEqual(plainReading(bytes.toString()));
    }),
    { numRuns: 1000 },
  );
});

test("reading a file as it grows gives what reading it once does", () => {
  const path = join(scratchFolder(), "s.jsonl");
  fc.assert(
    fc.property(transcripts, fc.array(fc.nat(), { maxLength: 5 }), (bytes, cuts) => {
      const ends = [...cuts.map((offset) => offset % bytes.length), bytes.length].sort((a, b) => a - b);
      writeFileSync(path, "");
      const grown = ends.reduce((earlier, end, index) => {
        appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
        const { reading, resumed } = readTranscript(path, earlier);
        expect(resumed).toBe(index > 0);
        return reading;
      }, undefined);
      expect(requestsIn(grown)).toEqual(plainReading(bytes.toString()));
    }),
    { numRuns: 200 },
  );
});

test("many of the generated lines take the fast path, and many do not", () => {
  const kinds = fc
    .sample(whole, 500)
    .map((line) => typeof recognise(Buffer.from(line), 0, Buffer.byteLength(line)));
  for (const kind of ["object", "string", "undefined"]) {
    expect(kinds.filter((found) => found === kind).length, kind).toBeGreaterThan(25);
  }
});

test("a line past the limit is skipped and counted", () => {
  const path = join(scratchFolder(), "s.jsonl");
  writeFileSync(path, jsonl([response("a"), response("b", { padding: "x".repeat(9000) }), response("c")]));
  const { reading } = readTranscript(path, undefined, { chunkBytes: 256, lineBytes: 4096 });
  expect([requestsIn(reading).length, reading.malformed]).toEqual([2, 1]);
});

test("a line of many megabytes is read", () => {
  const path = join(scratchFolder(), "s.jsonl");
  const text = '"\n'.repeat(4e6);
  writeFileSync(path, jsonl([prompt(), response("a", { content: [{ type: "text", text }], note: text })]));
  expect(requestsIn(readTranscript(path).reading)).toHaveLength(1);
});
