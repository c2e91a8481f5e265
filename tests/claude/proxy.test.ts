import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { findObstacle } from "../../src/claude/proxy/route.js";
import { startProxy } from "../../src/claude/proxy/server.js";
import { managedEnv } from "../../src/claude/settings/files.js";
import { Mask } from "../../src/privacy/mask.js";
import { NameCodec } from "../../src/privacy/names/codec.js";
import { certificateFor } from "../helpers/company.js";
import { testWith } from "../helpers/programs.js";
import { githubToken } from "../helpers/secrets.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

const json = (response, body, status = 200, headers = {}) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/** The proxy in front of a server that records what it gets. `envFor` is given that server's address. */
async function proxied(
  reply = (response, _body) => json(response, {}),
  envFor = (url) => ({ ANTHROPIC_BASE_URL: url }),
) {
  const received = [];
  const server = createServer(async (request, response) => {
    const body = await readText(request);
    received.push({ url: request.url, headers: request.headers, body });
    reply(response, body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const mask = new Mask(new NameCodec(["Falcon", "user", "text"]), [], "salt");
  const proxy = await startProxy(mask, envFor(`http://127.0.0.1:${Object(server.address()).port}`));
  onTestFinished(async () => {
    await proxy.close();
    server.close();
  });
  const post = (body, { url = `${proxy.url}/v1/messages?beta=true`, headers = {} } = {}) =>
    fetch(url, { method: "POST", headers, body: typeof body === "string" ? body : JSON.stringify(body) });
  return { proxy, received, post, server };
}

const says = (content, role = "user") => ({ role, content });

test("text, keys and schemas are aliased, and the protocol's own words are not", async () => {
  const { post, received } = await proxied();
  await post({
    system: [{ type: "text", text: "Falcon user" }],
    tools: [
      {
        name: "mcp__falcon",
        input_schema: { properties: { falcon: { enum: ["FALCON"] } }, required: ["falcon"] },
      },
    ],
    messages: [
      says([{ type: "tool_use", id: "toolu_1", name: "mcp__falcon", input: { falcon: { type: "Falcon" } } }]),
    ],
  });
  expect(JSON.parse(received[0].body)).toEqual({
    system: [{ type: "text", text: "Zq1x zq2x" }],
    tools: [
      { name: "mcp__zq1x", input_schema: { properties: { zq1x: { enum: ["ZQ1X"] } }, required: ["zq1x"] } },
    ],
    messages: [
      says([{ type: "tool_use", id: "toolu_1", name: "mcp__zq1x", input: { zq1x: { type: "Zq1x" } } }]),
    ],
  });
});

test("history is byte-stable and counted once, and signed thinking passes untouched both ways", async () => {
  const content = [
    { type: "thinking", thinking: "The user means Zq1x.", signature: "c2ln" },
    { type: "text", text: "Zq1x it is." },
  ];
  const { post, received, proxy } = await proxied((response) => json(response, { content }));
  const first = [says(`Falcon, zq1x and ${githubToken()}`)];

  const reply = await (await post({ messages: first })).json();
  await post({ messages: [...first, says(reply.content, "assistant")] });

  expect(reply.content).toEqual([content[0], { type: "text", text: "Falcon it is." }]);
  expect(received[1].body).toBe(
    `${received[0].body.slice(0, -2)},${JSON.stringify(says(content, "assistant"))}]}`,
  );
  expect(proxy.replacements()).toEqual({ names: 2, secrets: 1 });
});

test("thinking from before a term was listed is left out", async () => {
  const { post, received } = await proxied();
  await post({
    messages: [says([{ type: "thinking", thinking: "Falcon", signature: "b2xk" }], "assistant")],
  });
  expect(received[0].body).not.toMatch(/falcon|b2xk/i);
});

test("a secret comes back in a local tool's input, and nowhere else", async () => {
  const { post } = await proxied((response, body) => {
    const text = JSON.parse(body).messages[0].content;
    const call = (name) => ({ type: "tool_use", name, input: { text } });
    json(response, { content: [call("Write"), call("WebFetch"), { type: "text", text }] });
  });
  const [write, web, said] = (await (await post({ messages: [says(githubToken())] })).json()).content;
  expect(write.input.text).toBe(githubToken());
  expect([web.input.text, said.text].join()).toMatch(/^(CST_SECRET_[0-9A-F]{12}),\1$/);
});

test("a reply streams: its start arrives while its end is still unwritten", async () => {
  const delta = (text) =>
    `data: ${JSON.stringify({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })}\n\n`;
  let finish = () => {};
  const { post } = await proxied((response) => {
    finish = () => response.end(delta("1x."));
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.write(delta("Meet Zq"));
  });
  const reader = (await post({ messages: [] })).body.pipeThrough(new TextDecoderStream()).getReader();

  expect((await reader.read()).value).toContain('"text":"Meet "');
  finish();
  expect((await reader.read()).value).toContain('"text":"Falcon."');
});

test("a gateway's path, the query, credentials, the status and limit headers pass", async () => {
  const { post, received } = await proxied(
    (response) => json(response, { error: { message: "Zq1x" } }, 429, { "retry-after": "7" }),
    (url) => ({ ANTHROPIC_BASE_URL: `${url}/gateway/` }),
  );
  const response = await post(
    { messages: [] },
    { headers: { "x-api-key": "falcon-key", "x-folder": "falcon" } },
  );

  expect(received).toMatchObject([
    { url: "/gateway/v1/messages?beta=true", headers: { "x-api-key": "falcon-key", "x-folder": "zq1x" } },
  ]);
  expect([response.status, response.headers.get("retry-after")]).toEqual([429, "7"]);
  expect(await response.json()).toEqual({ error: { message: "Falcon" } });
});

test("the user's HTTP proxy stays upstream, and gets aliases", async () => {
  const { post, received } = await proxied(undefined, (url) => ({
    ANTHROPIC_BASE_URL: `${url}/api`,
    HTTP_PROXY: url,
  }));
  await post({ messages: [says("Falcon")] });
  expect(received[0].url).toMatch(/^http:\/\/127.*\/api\/v1\/messages/);
  expect(received[0].body).toContain("Zq1x");
});

test("nothing is sent for another caller, an unknown call or a request that cannot be parsed", async () => {
  const { post, received, proxy } = await proxied();
  const answers = [
    await post({ messages: [] }, { url: `${new URL(proxy.url).origin}/v1/messages` }),
    await post({ messages: [] }, { url: `${proxy.url}/v1/files` }),
    await post('{"messages": ["Falcon"'),
  ];
  expect(answers.map(({ status }) => status)).toEqual([404, 400, 400]);
  expect(await answers[2].text()).toContain("sent nothing: it cannot parse the request");
  expect(received).toEqual([]);
});

test("a redirect, which Claude Code would follow with the real names, is not passed on", async () => {
  const { post } = await proxied((response) => json(response, {}, 307, { location: "/moved" }));
  const response = await post({ messages: [] });
  expect([response.status, response.headers.get("location")]).toEqual([400, null]);
});

test("a gateway that hangs up is named", async () => {
  const { post } = await proxied((response) => response.destroy());
  const response = await post({ messages: [] });
  expect([response.status, await response.text()]).toEqual([
    502,
    expect.stringContaining("could not reach 127.0.0.1"),
  ]);
});

test("managed settings that fix the API's address rule the proxy out", () => {
  const folder = scratchFolder();
  writeFiles(join(folder, "managed-settings.d"), {
    "a.json": { env: { ANTHROPIC_BASE_URL: "https://example.com" } },
  });
  const obstacle = (managed) => findObstacle({ kind: "api-key", payer: "" }, {}, managed, false)?.code;
  expect([obstacle({}), obstacle(managedEnv(folder))]).toEqual([undefined, "privacy-managed"]);
});

test("a request past 64 MB is refused, and nothing of it is sent", async () => {
  const { post, received } = await proxied();
  const reply = await post({ messages: [says("x".repeat(64 * 2 ** 20))] });
  expect([reply.status, await reply.text()]).toEqual([413, expect.stringContaining("larger than 64 MB")]);
  expect(received).toEqual([]);
});

test("a gateway's own redirect is followed with the aliases, and its compressed reply is read", async () => {
  const { post, received } = await proxied((response) =>
    response.req.url.startsWith("/moved")
      ? response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync('{"text":"Zq1x"}'))
      : json(response, {}, 308, { location: "/moved" }),
  );
  const response = await post({ messages: [says("Falcon")] });
  expect([await response.json(), received[1].body]).toEqual([{ text: "Falcon" }, received[0].body]);
});

testWith("openssl")("a company's certificate is trusted from the system's bundle or by name", async () => {
  const { path: cert, ...identity } = certificateFor("IP:127.0.0.1");
  const gateway = createTlsServer(identity, (_, response) => json(response, {}));
  await once(gateway.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void gateway.close());
  const ANTHROPIC_BASE_URL = `https://127.0.0.1:${Object(gateway.address()).port}`;
  const statusWith = async (env) =>
    (await (await proxied(undefined, () => ({ ANTHROPIC_BASE_URL, ...env }))).post({ messages: [] })).status;

  expect(await statusWith({})).toBe(502);
  expect(await statusWith({ NODE_EXTRA_CA_CERTS: cert })).toBe(200);
  if (process.platform === "linux") expect(await statusWith({ SSL_CERT_FILE: cert })).toBe(200);
});
