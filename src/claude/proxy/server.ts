import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline as pipe } from "node:stream";
import { text as readText } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { MB } from "../../platform/read-text.js";
import type { Mask } from "../../privacy/mask.js";
import { messageOf } from "../../text/errors.js";
import { ReplyResolver } from "./replies.js";
import { RequestMasker } from "./requests.js";
import { connectUpstream } from "./upstream.js";

/** Twice what the API accepts. */
const LARGEST_REQUEST = 64 * MB;
const KNOWN_CALL = /^(POST \/v1\/messages(\/count_tokens)?|GET \/v1\/models(\/[\w.:-]+)?)(\?[\w=&.-]*)?$/;
const CONNECTION_HEADER =
  /^(host|connection|keep-alive|upgrade|te|expect|proxy-.*|(transfer|accept|content)-encoding|content-length)$/;
const FIXED_HEADER =
  /^(authorization|x-api-key|anthropic-(version|beta)|content-type|accept|user-agent|x-app|x-stainless-.*)$/;

/** A Messages API on loopback that masks each request, sends it where `env` says, and resolves the reply. */
export async function startProxy(mask: Mask, env: NodeJS.ProcessEnv) {
  const upstream = connectUpstream(env);
  const masker = new RequestMasker(mask);
  const prefix = `/${randomBytes(24).toString("hex")}`;
  // The user wrote these for their gateway, which may route or authenticate by them.
  const ownHeaders = (env.ANTHROPIC_CUSTOM_HEADERS ?? "")
    .toLowerCase()
    .match(/^\s*[\w-]+/gm)
    ?.map((name) => name.trim());
  const maskHeader = (name: string, value: string) =>
    FIXED_HEADER.test(name) || ownHeaders?.includes(name) ? value : mask.names.encode(value).text;

  let lastSession: string | undefined;

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "", url = "" } = incoming;
    if (!url.startsWith(`${prefix}/`)) return refuse(response, 404, "serves only the run that started it");
    const path = url.slice(prefix.length);
    if (!KNOWN_CALL.test(`${method} ${path}`))
      return refuse(response, 400, `sent nothing: it cannot alias ${method} ${path}`);
    const raw = await readBody(incoming);
    if (!raw)
      return refuse(response, 413, `sent nothing: the request is larger than ${LARGEST_REQUEST / MB} MB`);
    const body = method === "POST" ? masker.body(raw) : undefined;
    if (method === "POST" && !body) return refuse(response, 400, "sent nothing: it cannot parse the request");

    lastSession =
      /^[\w-]+$/.exec(String(incoming.headers["x-claude-code-session-id"] ?? ""))?.[0] ?? lastSession;

    const gone = new AbortController();
    response.on("close", () => response.writableFinished || gone.abort());
    const headers = { ...passedOn(incoming.headers, maskHeader), "accept-encoding": "identity" };
    const reply = await upstream.send({ method, path, headers, body, signal: gone.signal }).catch((error) => {
      refuse(response, 502, `could not reach ${upstream.host}: ${messageOf(error) || error.code}`);
    });
    if (reply) await relay(reply, response, new ReplyResolver(mask, masker.ownThinking));
  }

  // Idle connections are left for Claude Code to close: closing one here could race with its next request.
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, (incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 500, `failed: ${messageOf(error)}`);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    /** Its path is a password: other programs on this machine cannot use the proxy to resolve aliases. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    replacements: () => ({ ...masker.replaced }),
    /** The conversation that sent the latest request. */
    lastSession: () => lastSession,
    async close() {
      upstream.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function relay(
  reply: IncomingMessage,
  response: ServerResponse,
  resolver: ReplyResolver,
): Promise<void> {
  const { statusCode = 502, headers } = reply;
  const encoding = headers["content-encoding"] ?? "identity";
  // Claude Code would follow a redirect by itself, with the real names.
  const redirected = statusCode >= 300 && statusCode < 400;
  if (redirected || !/^(identity|gzip|deflate|br)$/.test(encoding)) {
    reply.destroy();
    const why = redirected
      ? `does not follow this redirect: set ANTHROPIC_BASE_URL to where ${headers.location} is served`
      : `cannot read a reply that was compressed (${encoding}) unasked`;
    return refuse(response, 400, why);
  }
  // Some gateways compress whatever they are asked for.
  const text =
    encoding === "identity"
      ? reply
      : pipe(reply, encoding === "br" ? createBrotliDecompress() : createUnzip(), () => {});
  text.setEncoding("utf8");
  if (headers["content-type"]?.includes("text/event-stream")) {
    response.writeHead(statusCode, passedOn(headers)).flushHeaders();
    return pipeline(resolver.stream(text), response);
  }
  const body = resolver.whole(await readText(text));
  response.writeHead(statusCode, passedOn(headers)).end(body);
}

async function readBody(incoming: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size <= LARGEST_REQUEST) chunks.push(chunk);
  }
  return size <= LARGEST_REQUEST ? Buffer.concat(chunks) : undefined;
}

function passedOn(headers: IncomingHttpHeaders, change = (_name: string, value: string) => value) {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => !CONNECTION_HEADER.test(name))
      .map(([name, value]) => [name, typeof value === "string" ? change(name, value) : value]),
  );
}

function refuse(response: ServerResponse, status: number, why: string): void {
  const error = {
    type: status < 500 ? "invalid_request_error" : "api_error",
    message: `cst's privacy proxy ${why}.`,
  };
  response
    .writeHead(status, { "content-type": "application/json" })
    .end(JSON.stringify({ type: "error", error }));
}
