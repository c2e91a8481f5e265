import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findSession } from "../../src/explore/catalog/sessions.js";
import { loadLedger } from "../../src/explore/ledger/load.js";
import { hitsIn } from "../../src/explore/search/hits.js";
import { readItem, WHOLE } from "../../src/explore/session/items.js";
import { openSession } from "../../src/explore/session/overview.js";
import { SessionIndex } from "../../src/explore/session/session-index.js";
import { explorer } from "../helpers/explorer.js";
import { SAMPLE_ID, sampleSession } from "../helpers/sample-history.js";

async function open(w, id, earlier = undefined) {
  const ledger = await loadLedger({}, { roots: [w.history], cwd: w.root });
  return openSession(ledger, findSession(ledger, id), undefined, earlier);
}

const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

test("sums up tasks, tools, files, subagents and compactions", async () => {
  const w = explorer();
  sampleSession(w.history);

  const { overview } = await open(w, SAMPLE_ID);

  expect(overview).toMatchObject({
    requests: 22,
    toolCalls: 15,
    toolErrors: 1,
    branch: "main",
    activeMs: 200_000,
    wallMs: 2_602_000,
  });
  expect(overview.tasks.map(({ kind, toolCalls }) => [kind, toolCalls])).toEqual([
    ["edit", 5],
    ["run", 7],
    ["edit", 3],
  ]);
  expect(sum(overview.tasks, "costUsd")).toBeCloseTo(overview.costUsd, 9);
  expect(overview.tools).toContainEqual(expect.objectContaining({ name: "Bash: test", calls: 3, errors: 1 }));
  expect(overview.files).toContainEqual({
    path: "/home/dev/shop/src/orders/total.ts",
    reads: 1,
    edits: 1,
    added: 2,
    removed: 1,
  });
  expect(overview.agents).toMatchObject([
    { id: "a41c", parent: "main", depth: 0, type: "Explore", requests: 3 },
    { id: "b7e0", parent: "a41c", depth: 1, requests: 2 },
  ]);
  expect(sum(overview.agents, "costUsd")).toBeCloseTo(overview.totals.models[1].costUsd, 9);
  expect(overview.context.compactions).toMatchObject([{ trigger: "auto" }]);
  expect(overview.waste.map(({ kind }) => kind)).toEqual([
    "cache-miss",
    "large-result",
    "large-result",
    "reread",
  ]);
});

test("prices waste as a cache write and each later read, and the context's sources add up to its size", async () => {
  const w = explorer();
  const file = { file_path: "/home/dev/shop/a.ts" };
  const text = "x".repeat(4000);
  w.session("waste")
    .prompt("Go")
    .tool("Read", file, text)
    .tool("Read", file, text)
    .reply("One")
    .reply("Two")
    .expireCache(600)
    .reply("Three")
    .save();

  const { waste, context } = (await open(w, "waste")).overview;

  // Sonnet 4.5: $3.75 to write a million tokens and $0.30 to read them.
  expect(waste).toMatchObject([
    {
      kind: "cache-miss",
      tokens: 14_601,
      what: expect.stringContaining("pause of 10m"),
      costUsd: expect.closeTo(14_601 * 3.45e-6, 9),
    },
    { kind: "reread", tokens: 1000, costUsd: expect.closeTo(1000 * (3.75e-6 + 2 * 0.3e-6), 9) },
  ]);
  expect(Math.abs(sum(context.sources, "tokens") - context.peak)).toBeLessThan(10);
});

test("a read is no waste after an edit or a compaction, or of other lines", async () => {
  const w = explorer();
  const file = { file_path: "a.ts" };
  const text = "x".repeat(4000);
  w.session("tidy")
    .prompt("Go")
    .tool("Read", file, text)
    .tool("Edit", { ...file, old_string: "x", new_string: "y" }, "Updated")
    .tool("Read", file, text)
    .tool("Read", { ...file, offset: 100 }, text)
    .compact()
    .tool("Read", file, text)
    .reply("Done")
    .save();

  expect((await open(w, "tidy")).overview.waste).toEqual([]);
});

test("a fork shows what it copied and counts only its own work", async () => {
  const w = explorer();
  const parent = w.session("parent").prompt("First").tool("Bash", { command: "ls" }, "a").reply("Done");
  const fork = w.session("fork", { start: parent.now + 60_000 });
  fork.lines = parent.lines.map((line) => ({ ...line, sessionId: "fork", requestSessionId: "parent" }));
  parent.save();
  fork.prompt("Second").reply("Done again").save();

  const { overview, index } = await open(w, "fork");

  expect(overview).toMatchObject({
    forkOf: "parent",
    requests: 1,
    toolCalls: 0,
    wallMs: 2000,
    tasks: [{ prompt: "Second" }],
  });
  expect(index.threads.get("main").entries).toHaveLength(5);
});

test("finds subagents that older versions wrote inline or mirrored", async () => {
  const w = explorer();
  const session = w
    .session("old")
    .prompt("Go")
    .tool("Task", { description: "Look", prompt: "Look around", subagent_type: "Explore" }, "Seen");
  const inline = w.session("old-inline", { start: session.now }).prompt("Look around").reply("Seen");
  const mirrored = w.session("old-mirror", { start: inline.now }).prompt("Other").reply("Mirrored");
  session.lines.push(
    ...inline.lines.map((line) => ({ ...line, isSidechain: true, sessionId: "old" })),
    ...mirrored.lines.map((message) => ({
      type: "progress",
      data: { type: "agent_progress", agentId: "m1", message },
    })),
  );
  session.save();

  const { overview } = await open(w, "old");

  expect(overview.tasks).toHaveLength(1);
  expect(overview.agents).toMatchObject([
    { type: "Explore", description: "Look", requests: 1 },
    { id: "m1", requests: 1 },
  ]);
});

test("counts what it skips, reads a cut-off line once it is whole, and starts again on a rewritten file", async () => {
  const w = explorer();
  const session = w.session("damaged").prompt("Go").reply("Fine").save();
  const late = JSON.stringify(session.prompt("Late").lines.pop());
  appendFileSync(session.path, `{broken\n\n{"type":"novelty"}\n${late.slice(0, 40)}`);

  const first = await open(w, "damaged");
  expect(first.overview.skipped).toEqual({ malformed: 1, cutOff: 1, unknown: 1, unreadable: [] });

  appendFileSync(session.path, `${late.slice(40)}\n`);
  const second = await open(w, "damaged", first.index);
  expect(second.overview).toMatchObject({
    tasks: [{ prompt: "Go" }, { prompt: "Late" }],
    skipped: { malformed: 1, cutOff: 0 },
  });

  writeFileSync(session.path, `\ufeff${late}\r\n`);
  expect((await open(w, "damaged", second.index)).overview.tasks).toMatchObject([{ prompt: "Late" }]);
});

test("reading a file as it grows, cut at any bytes, gives the index of reading it whole", async () => {
  const w = explorer();
  const { path } = w
    .session("grow")
    .prompt("Größe 日本")
    .tool("Bash", { command: "ls" }, "é".repeat(70_000))
    .reply("😀")
    .compact()
    .save();
  const bytes = readFileSync(path);
  const whole = new SessionIndex();
  await whole.update([path]);
  const cut = fc.oneof(
    fc.nat(bytes.length),
    fc.nat(1500),
    fc.constantFrom(bytes.indexOf(10), bytes.length - 1),
  );

  await fc.assert(
    fc.asyncProperty(fc.array(cut, { maxLength: 5 }), async (cuts) => {
      const index = new SessionIndex();
      for (const end of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
        writeFileSync(path, bytes.subarray(0, end));
        await index.update([path]);
      }
      expect([index.threads, index.skipped]).toEqual([whole.threads, whole.skipped]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("any field of a line may hold any value", async () => {
  const w = explorer();
  const session = w
    .session("odd")
    .prompt("Go")
    .reply("Hm", "Hm")
    .tool("Edit", { file_path: "a", old_string: "a", new_string: "b" }, "Ok", {
      outcome: { structuredPatch: [{ lines: ["+b"] }] },
    })
    .compact();
  const places = (value) =>
    value && typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
      : [];
  const sound = [...session.lines];
  for (const [line, index] of sound.flatMap((line) => places(line).map((_, index) => [line, index]))) {
    for (const value of [null, 7, "constructor", [null], { toString: 1 }]) {
      const copy = { ...structuredClone(line) };
      const [holder, key] = places(copy)[index];
      holder[key] = value;
      session.lines.push({ ...copy, uuid: undefined });
    }
  }
  session.save();

  const { index, overview } = await open(w, "odd");

  const items = [...index.threads.values()].flatMap((thread) =>
    thread.entries.map((entry) => readItem(thread, entry, WHOLE)),
  );
  expect(items.length).toBeGreaterThan(400);
  expect(overview.skipped.unreadable).toEqual([]);
  expect(
    [overview.activeMs, overview.wasteUsd, sum(overview.context.sources, "tokens")].every(Number.isFinite),
  ).toBe(true);
});

test("search finds what a plain reader finds, however JSON spells it", async () => {
  const w = explorer();
  const letters = fc.constantFrom(...'aAbB "\\/\n\t<.*éÉßΣς日😀');
  const words = (maxLength) =>
    fc.array(letters, { minLength: 1, maxLength }).map((chosen) => chosen.join(""));
  let serial = 0;

  await fc.assert(
    fc.asyncProperty(
      fc.array(words(30), { minLength: 1 }),
      words(2),
      fc.boolean(),
      fc.boolean(),
      async (texts, query, matchCase, escaped) => {
        const session = w.session(`s${serial++}`);
        for (const text of texts) session.tool("Bash", {}, text);
        const { path } = session.save();
        const ascii = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
        if (escaped) writeFileSync(path, readFileSync(path, "utf8").replace(/[<\u0080-\uffff]/g, ascii));
        const fold = (text) => (matchCase ? text : text.replace(/[^ß]/gu, (letter) => letter.toUpperCase()));

        const { matches } = await hitsIn([path], { query, matchCase, hits: 1 });

        expect(matches).toBe(texts.filter((text) => fold(text).includes(fold(query))).length);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});
