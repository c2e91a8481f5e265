import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { transcriptRoots } from "../../src/explore/ledger/discover.js";
import { sessionSpend } from "../../src/explore/ledger/session-spend.js";
import { treePath } from "../../src/sandbox/record.js";
import { claudeFolderWith, jsonl, NOON, prompt, response } from "../helpers/ledger.js";
import { createWorkspace } from "../helpers/workspace.js";

const at = (clock, day = "10") => ({ timestamp: `2026-03-${day}T${clock}.000Z` });
const totalsOf = (...records) => claudeFolderWith({ "s1.jsonl": [prompt(), ...records] }).totals();
const sideCall = (uuid, parentUuid, call) => ({
  type: "attachment",
  uuid,
  parentUuid,
  timestamp: NOON,
  attachment: { type: "model_call", ...call },
});
const came = (requestId, input_tokens) => ({
  came: { requestId, stop_reason: "end_turn", usage: { input_tokens } },
});

describe("a request counts once", () => {
  test("its line with the most output counts, and its earliest dates it", async () => {
    const lines = [
      response("a", { output: 9, stop: null, ...at("23:59:59") }),
      response("a", { output: 159, ...at("00:00:01", "11") }),
      response("a", { output: 9, stop: null, ...at("00:00:02", "11") }),
    ];
    const { rows } = await claudeFolderWith({ "s1.jsonl": lines }).usage();
    expect(rows).toMatchObject([
      { key: "2026-03-10", requests: 1, input: 1000, output: 159, partialRequests: 0 },
    ]);
  });

  test("a fork's copy belongs to the session that it names, even when that one is gone", async () => {
    const copy = response("a", { sessionId: "fork", requestSessionId: "s1" });
    const claude = claudeFolderWith({ "fork.jsonl": [prompt(), copy, response("b", at("13:00:00"))] });
    expect(await claude.counts({ by: "session" })).toEqual({ s1: 1, fork: 1 });
    claude.write({ "s1.jsonl": [prompt(), response("a")] });
    expect(await claude.counts({ by: "session" })).toEqual({ s1: 1, fork: 1 });
  });

  test("a copy that names no session belongs to the older file", async () => {
    const claude = claudeFolderWith({
      "a-fork.jsonl": [response("a"), response("b", at("13:00:00")), response("c", at("14:00:00"))],
      "s1.jsonl": [response("a")],
    });
    expect(await claude.counts({ by: "session" })).toEqual({ s1: 1, "a-fork": 2 });
  });

  test("a side question replays lines under new request ids", async () => {
    const claude = claudeFolderWith({
      "s1.jsonl": [response("a")],
      "s1/subagents/agent-aside.jsonl": [response("a", { isSidechain: true, requestId: "req_new" })],
    });
    expect(await claude.totals()).toMatchObject({ requests: 1, input: 1000 });
  });

  test("a gateway's lines have no request id and lie seconds apart", async () => {
    const lines = ["12:00:00", "12:00:07"].map((clock) =>
      response("a", { requestId: undefined, ...at(clock) }),
    );
    expect(await totalsOf(...lines)).toMatchObject({ requests: 1, input: 1000 });
  });

  test("a relay gives every response the same short id", async () => {
    const lines = [10, 10, 20].map((input_tokens) => {
      const line = response("a", { requestId: undefined, usage: { input_tokens } });
      return { ...line, message: { ...line.message, id: "msg_1" } };
    });
    expect(await totalsOf(...lines)).toMatchObject({ requests: 2, input: 30 });
  });

  test("a subagent's mirrored lines count only without its own file", async () => {
    const mirror = (id) => ({ type: "progress", data: { message: response(id), type: "agent_progress" } });
    const claude = claudeFolderWith({
      "s1.jsonl": [prompt(), mirror("a"), mirror("b")],
      "s1/subagents/agent-1.jsonl": [response("a", { isSidechain: true })],
    });
    expect(await claude.counts({ by: "session" })).toEqual({ s1: 2 });
  });

  test("subagents of every layout roll up into their session", async () => {
    const claude = claudeFolderWith({
      "s1.jsonl": [response("a"), response("b", { isSidechain: true })],
      "agent-1.jsonl": [response("c", { isSidechain: true })],
      "s1/subagents/workflows/w/agent-2.jsonl": [response("d", { isSidechain: true })],
    });
    expect(await claude.counts({ by: "session" })).toEqual({ s1: 4 });
  });

  test("two Claude Code folders may hold the same session", async () => {
    const [one, two] = [["a"], ["a", "b"]].map((ids) =>
      claudeFolderWith({ "s1.jsonl": ids.map((id) => response(id)) }),
    );
    const roots = transcriptRoots({ CLAUDE_CONFIG_DIR: `${one.root}, ${two.root}` });
    expect((await two.load({}, { roots })).costs).toHaveLength(2);
  });
});

describe("what counts", () => {
  test("a response without a stop reason, marked as partial", async () => {
    expect(await totalsOf(response("a", { output: 1, stop: null }))).toMatchObject({
      requests: 1,
      partialRequests: 1,
    });
  });

  test("side calls such as compaction, each at its own model when they overlap", async () => {
    const claude = claudeFolderWith({
      "s1/subagents/model-calls/calls.jsonl.record": [
        sideCall("1", null, { sent: { model: "claude-opus-4-6" } }),
        prompt({ uuid: "2", parentUuid: "1" }),
        sideCall("3", "2", { sent: { model: "claude-haiku-4-5" } }),
        sideCall("4", "3", came("req_haiku_0000000000", 7)),
      ],
    });
    await claude.load();
    claude.append(
      "s1/subagents/model-calls/calls.jsonl.record",
      jsonl([sideCall("5", "2", came("req_opus_00000000000", 500))]),
    );
    expect((await claude.usage({ by: "session" })).rows).toMatchObject([
      {
        key: "s1",
        models: [
          { model: "claude-opus-4-6", input: 500 },
          { model: "claude-haiku-4-5", input: 7 },
        ],
      },
    ]);
  });

  test("a response whose tool input has a null id, or whose text has half an emoji", async () => {
    const lines = [
      response("a", { content: [{ type: "tool_use", id: "t", name: "X", input: { id: null } }] }),
      response("b", { content: [{ type: "text", text: "cut \ud83d" }] }),
    ];
    expect((await totalsOf(...lines)).requests).toBe(2);
  });

  test("not usage inside a tool's input or result, nor a local notice", async () => {
    const quoted = response("quoted", { output: 999 });
    const totals = await totalsOf(
      response("a", { output: 5, content: [{ type: "tool_use", id: "t", name: "X", input: quoted }] }),
      prompt({ toolUseResult: { usage: quoted.message.usage, line: quoted } }),
      response("b", { model: "<synthetic>" }),
    );
    expect(totals).toMatchObject({ requests: 1, input: 1000, output: 5 });
  });

  test("an advisor's iteration at its own model, and no other iteration", async () => {
    const iterations = [
      { input_tokens: 1000, type: "message" },
      { input_tokens: 2000, type: "advisor_message", model: "claude-opus-4-6" },
    ];
    const line = response("a", { usage: { iterations } });
    expect(await totalsOf(line, line)).toMatchObject({ requests: 1, input: 3000, costUsd: 0.013 });
  });
});

describe("cost", () => {
  test.each([
    ["web searches", { server_tool_use: { web_search_requests: 2, web_fetch_requests: 5 } }, 0.025],
    ["US inference", { inference_geo: "us" }, 0.0055],
    ["fast mode", { speed: "fast" }, 0.03],
    [
      "both kinds of cache write",
      { cache_creation_input_tokens: 3000, cache_creation: { ephemeral_1h_input_tokens: 1000 } },
      0.0275,
    ],
  ])("includes %s", async (_, usage, costUsd) => {
    expect((await totalsOf(response("a", { model: "claude-opus-4-6", usage }))).costUsd).toBe(costUsd);
  });

  test("a long prompt's surcharge goes by each request, not by their sum", async () => {
    const lines = ["a", "b"].map((id) =>
      response(id, { model: "claude-haiku-5-5", usage: { input_tokens: 60_000 } }),
    );
    expect((await totalsOf(...lines)).costUsd).toBe(0.012);
  });

  test("an unknown model is marked, and a price given later applies to what was already read", async () => {
    const claude = claudeFolderWith({ "s1.jsonl": [response("a"), response("b", { model: "glm-9" })] });
    expect(await claude.totals()).toMatchObject({ input: 2000, costUsd: 0.003, unpricedRequests: 1 });
    const { totals } = await claude.usage({}, { prices: { "glm-9": { input: 10, output: 1 } } });
    expect(totals).toMatchObject({ costUsd: 0.013, unpricedRequests: 0 });
  });
});

describe("the gap to Claude Code's own total", () => {
  const state = (totalCostUSD) => ({ type: "cost-state", totalCostUSD, startTime: 1 });
  const gaps = async (files) =>
    (await claudeFolderWith(files).usage({ by: "session" })).rows.map(({ key, gapUsd }) => [key, gapUsd]);

  test("goes by the last total, and leaves out requests made since", async () => {
    const lines = [response("a"), state(0.003), response("b", at("12:01:00")), state(0.026)];
    expect(await gaps({ "s1.jsonl": [...lines, response("c", at("12:02:00"))] })).toEqual([["s1", 0.02]]);
  });

  test("does not charge a fork with what it inherited", async () => {
    const fork = [response("a", { requestSessionId: "s1" }), response("b", at("13:00:00")), state(0.017)];
    expect(await gaps({ "s1.jsonl": [response("a"), state(0.013)], "fork.jsonl": fork })).toEqual([
      ["s1", 0.01],
      ["fork", 0.001],
    ]);
  });

  test("is not claimed for a missing price, or for part of a session", async () => {
    expect((await totalsOf(response("a", { model: "glm-9" }), state(1))).gapUsd).toBe(0);
    const claude = claudeFolderWith({
      "s1.jsonl": [response("a"), response("b", at("12:00:00", "11")), state(1)],
    });
    expect((await claude.usage({ since: "2026-03-11" })).totals.gapUsd).toBe(0);
  });
});

describe("grouping", () => {
  test("20:00 in Los Angeles is on that local day, week and month", async () => {
    const claude = claudeFolderWith({
      "s1.jsonl": [response("a", { timestamp: "2026-06-01T03:00:00.000Z" })],
    });
    const timezone = "America/Los_Angeles";
    expect(await claude.counts({ timezone })).toEqual({ "2026-05-31": 1 });
    expect(await claude.counts({ timezone, by: "week" })).toEqual({ "2026-05-25": 1 });
    expect(await claude.counts({ timezone, by: "month" })).toEqual({ "2026-05": 1 });
    expect(await claude.counts({ by: "month" })).toEqual({ "2026-06": 1 });
  });

  test("date filters include both ends, and apply after copies are merged", async () => {
    const claude = claudeFolderWith({
      "s1.jsonl": ["10", "11", "12", "13"].map((day) => response(day, at("23:59:59", day))),
      "s2.jsonl": [response("10", at("08:00:00", "11"))],
    });
    expect(await claude.counts({ since: "2026-03-11", until: "2026-03-12" })).toEqual({
      "2026-03-11": 1,
      "2026-03-12": 1,
    });
  });

  test("a block opens on the hour of its first request and lasts five hours", async () => {
    const clocks = ["01:40:00", "05:59:00", "06:00:00", "06:00:01", "20:30:00"];
    const claude = claudeFolderWith({
      "s1.jsonl": clocks.map((clock, index) => response(`r${index}x`, at(clock))),
    });
    expect(await claude.counts({ by: "block" })).toEqual({
      "2026-03-10T01:00:00.000Z": 3,
      "2026-03-10T06:00:00.000Z": 1,
      "2026-03-10T20:00:00.000Z": 1,
    });
  });

  test("worktrees and subfolders fold into their project, also once they are gone", async () => {
    const { root, scratch, git } = createWorkspace();
    const [linked, deleted] = [join(scratch, "linked"), join(scratch, "deleted")];
    for (const tree of [linked, deleted]) git("worktree", "add", "-q", "--detach", tree);
    rmSync(deleted, { recursive: true });
    const sandbox = treePath({ commonDir: join(root, ".git"), root, stateDir: "" }, "worktrees", "removed");
    const folders = [
      root,
      join(root, "src"),
      linked,
      deleted,
      join(root, ".claude/worktrees/x"),
      sandbox,
      "/else",
    ];
    const claude = claudeFolderWith(
      Object.fromEntries(folders.map((cwd, index) => [`s${index}.jsonl`, [response(`r${index}x`, { cwd })]])),
    );
    expect(await claude.counts({ by: "project" })).toEqual({ [root]: 6, "/else": 1 });
    git("worktree", "remove", linked);
    git("worktree", "prune");
    expect(await claude.counts({ by: "project", project: "PROJECT" })).toEqual({ [root]: 6 });
  });
});

test("one session's spend has its subagents and side calls, and nothing that it copied", () => {
  const { root } = claudeFolderWith({
    "s1.jsonl": [response("a", { requestSessionId: "s0" }), response("b", { output: 100 })],
    "s1/subagents/agent-1.jsonl": [response("c")],
    "s1/subagents/model-calls/calls.jsonl.record": [
      sideCall("1", null, { sent: { model: "claude-haiku-4-5" } }),
      sideCall("2", "1", came("req_1", 500)),
    ],
    "s2.jsonl": [response("d")],
  });
  expect(sessionSpend("s1", { roots: [root] })).toMatchObject({
    requests: 3,
    input: 2500,
    output: 100,
    costUsd: 0.008,
  });
  expect(sessionSpend("s3", { roots: [root] })).toMatchObject({ requests: 0, costUsd: 0 });
});
