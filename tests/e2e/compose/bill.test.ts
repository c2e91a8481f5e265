import { expect, test, vi } from "vitest";
import { text, tool } from "../../../src/claude/scripted-model.js";
import { bash, CHECK, FIXED, scenario, TASK, write } from "../../helpers/agents.js";
import { extraUsageHeaders, relay, subscribe } from "../../helpers/relay.js";
import { writeFiles } from "../../helpers/workspace.js";
import { batchScenario, checklist, outcomes } from "../batch/support.js";

/** Long enough for a loaded machine to stop a call before its next request. */
const keepsWorking = () => bash("sleep 0.3");
const inSeconds = (seconds) => Math.ceil(Date.now() / 1000) + seconds;
const edit = (type, change) => (events) =>
  events.map((event) => (event.type === type ? change(event) : event));

test("a batch's budget holds for a model with no price, behind a relay that reuses one message id", async () => {
  const w = await batchScenario({ "tasks.md": checklist("a", "b", "c", "d") }, keepsWorking);
  const sameId = (event) => ({ ...event, message: { ...event.message, id: "msg_01".padEnd(28, "0") } });
  await relay(w, () => ({ events: edit("message_start", sameId) }));

  const { exitCode, json, stderr } = await w.batch("--model", "acme-large", "--max-cost", "0.06");

  expect([exitCode, ...json.map(({ code }) => code)]).toEqual([3, ...Array(4).fill("cost-limit")]);
  // The budget buys ten, and each other job may have one under way.
  expect(w.requests.length).toBeGreaterThanOrEqual(10);
  expect(w.requests.length).toBeLessThanOrEqual(14);
  expect(json.reduce((total, { costUsd }) => total + costUsd, 0)).toBeGreaterThanOrEqual(0.0599);
  expect(json.flatMap(({ unpricedModels }) => unpricedModels)).toContain("acme-large");
  expect(stderr).toContain("no price for acme-large");
});

test("ticking or rewording a task does not refill a batch's budget, but finishing the list does", async () => {
  // With a price of its own, so that it is cst alone that stops, and keeps a reply that ends the work.
  const config = { checks: ["true"], prices: { "sonnet-5-6": { input: 2, output: 10 } } };
  const w = await batchScenario({ "tasks.md": checklist("a", "b"), ".cst/config.json": config });
  const batch = async (usd) =>
    outcomes((await w.batch("--jobs", "1", "--model", "sonnet", "--max-cost", usd)).json);
  expect(await batch("0.008")).toEqual(["verified", "paused"]);

  w.write({ "tasks.md": `- [x] Write note a\n${checklist("c")}` });
  expect(await batch("0.008")).toEqual(["paused"]);
  expect(w.requests).toHaveLength(3);
  expect(await batch("0.02")).toEqual(["verified"]);

  w.write({ "tasks.md": checklist("d") });
  expect(await batch("0.01")).toEqual(["verified"]);
});

test("config prices count in place of Claude Code's, whether they are dearer or cheaper", async () => {
  const priced = (input) => ({ ".cst/config.json": { prices: { "acme-large": { input, output: 0 } } } });
  const w = await scenario(
    { developer: [[keepsWorking, keepsWorking, ...write("add.js", FIXED)]] },
    priced(100),
  );

  const dear = await w.compose("--model", "acme-large", "--max-cost", "0.15");
  expect(dear.json).toMatchObject({ code: "cost-limit", costUsd: 0.2, unpricedModels: [] });
  expect(w.requests).toHaveLength(2);

  w.write(priced(0.1));
  const cheap = await w.resume("--max-cost", "0.201");
  expect(cheap.json).toMatchObject({ outcome: "verified", costUsd: 0.2004 });
});

const costOf = async (w) => (await w.cstJson(["compose", "show"])).json.costUsd;
const costPasses = (w, usd) =>
  vi.waitFor(async () => expect(await costOf(w)).toBeGreaterThan(usd), { timeout: 60_000, interval: 300 });

test("a reply that kill -9 cuts off is on the books, so that resuming cannot spend without bound", async () => {
  const w = await scenario(() => [text("word ".repeat(6000))]);
  await relay(w, () => ({ events: (events) => events.slice(0, 3) }));

  let spent = 0;
  for (const args of [[TASK, ...CHECK, "--max-cost", "0.15"], ["resume"]]) {
    const running = w.cst(["compose", ...args]);
    // 7,500 tokens of output or more, at $10 a million.
    await costPasses(w, spent + 0.075);
    running.kill("SIGKILL");
    await running;
    spent = await costOf(w);
  }

  expect((await w.resume()).json).toMatchObject({ code: "cost-limit", costEstimated: true });
  expect(w.requests).toHaveLength(2);
});

test("Claude Code's own retries of a dropped stream stop at the budget", async () => {
  // Claude Code retries at once, so one retry may leave before cst has stopped it. That one gets no answer.
  let asked = 0;
  const w = await scenario(() => (asked++ === 0 ? [text("word ".repeat(6000))] : new Promise(() => {})));
  await relay(w, () => ({ events: (events) => events.slice(0, 3), dropWhen: () => costPasses(w, 0.075) }));
  Object.assign(w.env, { CLAUDE_CODE_MAX_RETRIES: "10" });

  const { json } = await w.compose("--max-cost", "0.05");

  expect(json).toMatchObject({ code: "cost-limit", costEstimated: true });
  expect(json.costUsd).toBeGreaterThan(0.075);
  expect(w.requests.length).toBeLessThanOrEqual(2);
});

test("a subagent's hidden thinking counts while it works", async () => {
  const config = { roles: { developer: { tools: ["Agent"] } }, prices: { other: { input: 1, output: 1 } } };
  const delegate = [
    tool("Agent", { description: "Look", prompt: "Look around", subagent_type: "general-purpose" }),
  ];
  const w = await scenario(({ prompt }) => (prompt.includes(TASK) ? delegate : keepsWorking()), {
    ".cst/config.json": config,
  });
  const thinking = edit("message_delta", (event) => ({ ...event, usage: { output_tokens: 10_000 } }));
  await relay(w, (index) => index > 0 && { events: thinking });

  const { json } = await w.compose("--max-cost", "0.15");

  expect(json.code).toBe("cost-limit");
  expect(json.costUsd).toBeGreaterThan(0.2);
  expect(w.requests.length).toBeLessThanOrEqual(5);
});

test("extra usage pauses a run at once, and nothing buys another reply until the user allows it", async () => {
  const resetsAt = inSeconds(7200);
  const w = await scenario(
    { developer: [[keepsWorking, ...write("add.js", FIXED)]] },
    { ".cst/config.json": { allowExtraUsage: true }, "tasks.md": checklist("a", "b") },
  );
  subscribe(w);
  await relay(w, () => ({ headers: extraUsageHeaders(resetsAt) }));
  const paused = {
    code: "extra-usage",
    outcome: "paused",
    resetsAt: new Date(resetsAt * 1000).toISOString(),
  };

  expect(await w.compose()).toMatchObject({
    exitCode: 3,
    json: { ...paused, hint: expect.stringContaining("--allow-extra-usage") },
  });
  expect((await w.resume()).json).toMatchObject(paused);
  const batch = await w.cstJson(["compose", "--batch", "tasks.md", ...CHECK, "--jobs", "1"]);
  expect(batch).toMatchObject({ exitCode: 3, json: [paused, { ...paused, run: null }] });
  expect(w.requests).toHaveLength(1);

  const { stdout } = await w.cst(["compose", "resume", "fix-add", "--allow-extra-usage"]);
  expect(stdout).toMatch(/VERIFIED.*Paid by +your Claude subscription and its paid extra usage/s);
});

test("a batch's jobs work side by side, but buy one reply between them to learn of extra usage", async () => {
  const started = new Set();
  let isExtra = false;
  const w = await batchScenario({ "tasks.md": checklist("a", "b") }, async ({ session, turn }) => {
    started.add(session);
    if (turn > 0 && !isExtra) await vi.waitUntil(() => started.size >= 2, 60_000);
  });
  subscribe(w);
  await relay(w, () => isExtra && { headers: extraUsageHeaders(inSeconds(7200)) });
  expect(outcomes((await w.batch()).json)).toEqual(["verified", "verified"]);

  isExtra = true;
  started.clear();
  const { json } = await w.batch("--name", "again");
  expect(json).toMatchObject(Array(2).fill({ outcome: "paused", code: "extra-usage" }));
  expect(started.size).toBe(1);
});

test("the user's own config allows extra usage", async () => {
  const w = await scenario();
  subscribe(w);
  writeFiles(w.home, { ".cst/config.json": { allowExtraUsage: true } });
  await relay(w, () => ({ headers: extraUsageHeaders(inSeconds(7200)) }));

  const { json, stderr } = await w.compose();

  expect(json).toMatchObject({
    outcome: "verified",
    extraUsage: true,
    payer: expect.stringContaining("extra usage"),
  });
  expect(stderr).toContain("Paid by your Claude subscription and its paid extra usage");
});

test("--wait sleeps through extra usage", async () => {
  const w = await scenario({ developer: [[keepsWorking, ...write("add.js", FIXED)]] });
  subscribe(w);
  let resetsAt = 0;
  let paid = 0;
  await relay(w, () => {
    resetsAt ||= inSeconds(3);
    return Date.now() < resetsAt * 1000 && ++paid && { headers: extraUsageHeaders(resetsAt) };
  });

  expect((await w.compose("--wait")).json.outcome).toBe("verified");
  expect(paid).toBe(1);
});

const refusal = (status, type, message) => ({ status, error: { type, message } });

test("each account error pauses a batch, which the same command then finishes", async () => {
  let refused: unknown;
  const tasks = ["a", "b", "c"].map((note) => ({ task: `Write note ${note}`, model: "sonnet" }));
  const w = await batchScenario({ "tasks.yaml": tasks }, () => refused);
  subscribe(w);

  for (refused of [
    refusal(402, "billing_error", "Payment required"),
    refusal(403, "permission_error", "OAuth authentication is currently not allowed for this organization."),
    refusal(400, "invalid_request_error", "You have reached your specified API usage limits."),
    refusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    refusal(400, "invalid_request_error", "This organization has been disabled."),
    refusal(400, "invalid_request_error", "You're out of extra usage."),
    refusal(400, "invalid_request_error", "We've updated our Consumer Terms and Privacy Policy."),
  ]) {
    w.requests.length = 0;
    const { exitCode, json } = await w.batch("--jobs", "1");
    expect({ refused, exitCode, json }).toMatchObject({
      exitCode: 3,
      json: Array(3).fill({ outcome: "paused", code: "account" }),
    });
    expect(new Set(w.requests.map(({ session }) => session)).size).toBe(1);
  }

  refused = undefined;
  expect(outcomes((await w.batch()).json)).toEqual(Array(3).fill("verified"));
});

test("an account error pauses a run that has work to keep", async () => {
  const w = await scenario({
    developer: [[...write("add.js", FIXED), refusal(402, "billing_error", "Payment required")]],
  });
  expect(await w.compose()).toMatchObject({ exitCode: 3, json: { outcome: "paused", code: "account" } });
});

test("missing cloud credentials are not retried as a network fault", async () => {
  const w = await scenario();
  const env = {
    CLAUDE_CODE_USE_BEDROCK: "1",
    AWS_REGION: "us-east-1",
    AWS_EC2_METADATA_DISABLED: "true",
    ANTHROPIC_BEDROCK_BASE_URL: w.env.ANTHROPIC_BASE_URL,
  };

  const { exitCode, json, stderr } = await w.cstJson(["compose", TASK, ...CHECK], { env });

  expect([exitCode, json.error.code]).toEqual([2, "account"]);
  expect(json.error.message).toContain("AWS credentials");
  expect(stderr).not.toMatch(/could not be reached|trying again/i);
});

test.each([
  ["home", { env: { ANTHROPIC_AUTH_TOKEN: "gateway-token" } }, "your gateway's API key", "gateway-token"],
  ["root", { env: { ANTHROPIC_API_KEY: "project-key" } }, "your API key", "project-key"],
  ["home", { apiKeyHelper: "echo helper-key" }, "your API key (apiKeyHelper)", "helper-key"],
])("the payer is the one whose credential is sent: in %s, %j", async (place, settings, payer, credential) => {
  const files = { ".claude/settings.json": settings };
  const w = await scenario({}, place === "root" ? files : {});
  if (place === "home") writeFiles(w.home, files);
  const sent = await w.model(() => refusal(402, "billing_error", "Payment required"));
  subscribe(w);

  const { stderr } = await w.cst(["compose", TASK, "--no-check"]);

  expect(JSON.stringify(sent.requests[0]?.headers)).toContain(credential);
  expect(stderr).toContain(`Paid by ${payer}`);
});
