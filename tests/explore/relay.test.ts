import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { History } from "../../src/explore/ledger/history.js";
import { flagsAt, modelAt, rowCount, setModelAndFlags, tagAt } from "../../src/explore/ledger/rows.js";
import { requestsOf } from "../../src/explore/usage/requests.js";
import { claudeFolderWith, jsonl, prompt, response } from "../helpers/ledger.js";

/** Responses of a relay that gives them all one full-length message id. */
const relayed = (name, count, fields = (_) => ({})) =>
  Array.from({ length: count }, (_, index) =>
    response("same", {
      requestId: `req_${name}_${index}`,
      timestamp: new Date(Date.UTC(2026, 2, 10, 12, name.length, index)).toISOString(),
      output: 100,
      ...fields(index),
    }),
  );
const growing = (index) => ({ usage: { input_tokens: 1000 + index } });

test("a relay's requests are told apart by request id, and each one's lines count once", async () => {
  const lines = relayed("a", 12).flatMap((line) => [line, line]);
  const claude = claudeFolderWith({ "s1.jsonl": [prompt(), ...lines.slice(0, 9)] });
  expect(await claude.totals()).toMatchObject({ requests: 5 });

  claude.append("s1.jsonl", jsonl(lines.slice(9)));

  expect(await claude.totals()).toMatchObject({ requests: 12, input: 12_000, output: 1200 });
  expect(new Set(requestsOf(await claude.load(), "s1").map(({ key }) => key)).size).toBe(12);
});

test("its other sessions and subagents count, and its forks and side questions do not", async () => {
  const replay = (index) => ({ isSidechain: true, requestId: `req_new_${index}` });
  const claude = claudeFolderWith({
    "s1.jsonl": [prompt(), ...relayed("a", 3)],
    "s1/subagents/agent-1.jsonl": relayed("sub", 2, () => ({ isSidechain: true })),
    "s1/subagents/agent-aside.jsonl": relayed("a", 3, replay),
    "s2.jsonl": relayed("other", 1),
    "s3.jsonl": [...relayed("a", 2), ...relayed("fork", 1)],
  });
  expect(await claude.counts({ by: "session" })).toEqual({ s1: 5, s2: 1, s3: 1 });
});

test("with no request ids, the prompts' sizes tell them apart", async () => {
  const lines = relayed("a", 4, (index) => ({ requestId: undefined, ...growing(index) }));
  // Such a gateway knows the counts only when a response has ended.
  const opening = response("same", { requestId: undefined, stop: null, usage: { input_tokens: 0 } });
  const claude = claudeFolderWith({ "s1.jsonl": lines.flatMap((line) => [opening, line]) });
  expect(await claude.totals()).toMatchObject({ requests: 4, input: 4006 });
});

test("history that knows no request ids opens whole, and nothing counts twice", async () => {
  const claude = claudeFolderWith({
    "gone.jsonl": [response("a"), response("b"), ...relayed("a", 1, growing)],
    "s1.jsonl": relayed("later", 1, () => growing(50)),
  });
  await claude.load();
  const history = new History(claude.root);
  history.load(0);
  for (const entry of history.entries) {
    for (let at = 0; at < rowCount(entry.rows); at++)
      setModelAndFlags(
        entry.rows,
        at,
        modelAt(entry.rows, at),
        flagsAt(entry.rows, at) - tagAt(entry.rows, at),
      );
    history.put(entry, true);
  }
  await history.save();
  rmSync(join(claude.cstHome, "cache"), { recursive: true });

  claude.write({
    "gone.jsonl": null,
    "fork.jsonl": [response("a"), ...relayed("a", 3, growing)],
    "s1.jsonl": relayed("later", 2, (index) => growing(50 + index)),
  });

  expect(await claude.totals()).toMatchObject({ requests: 7, input: 2000 + 3003 + 2101 });
});
