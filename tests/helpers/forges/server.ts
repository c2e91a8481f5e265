import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createProxy } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";

/** What a route throws to answer with an error. */
export class Refusal extends Error {
  constructor(status, body, headers) {
    super(JSON.stringify(body));
    Object.assign(this, { status, body, headers });
  }
}

export function raise(error) {
  throw error;
}

/** An HTTPS server on loopback, with a certificate of its own. `answer` gives `{ status, headers, body }`. */
export async function serve(folder, answer) {
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const subject = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1";
  const kind = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
  await execa("openssl", [...`${kind} ${subject}`.split(" "), "-keyout", key, "-out", certificate]);
  const tls = { key: readFileSync(key), cert: readFileSync(certificate) };
  const server = createServer(tls, async (incoming, response) => {
    const { method, headers } = incoming;
    const { pathname: path, searchParams: query } = new URL(incoming.url, "https://127.0.0.1");
    const request = { method, headers, path, query, raw: await buffer(incoming) };
    const reply = await answer(request).catch((error) =>
      error instanceof Refusal ? error : { status: 500, body: { message: error.stack } },
    );
    const isText = typeof reply.body === "string" || Buffer.isBuffer(reply.body);
    const body = isText ? reply.body : JSON.stringify(reply.body);
    response.writeHead(reply.status ?? 200, {
      "Content-Type": isText ? "text/plain" : "application/json; charset=utf-8",
      "Content-Length": Buffer.byteLength(body),
      ...reply.headers,
    });
    response.end(body);
  });
  return { origin: `https://${await listen(server)}`, certificate };
}

/** A proxy that forwards nothing, and fails the test if it is asked to. */
export async function tripwire() {
  const asked = [];
  const proxy = createProxy().on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.destroy();
  });
  onTestFinished(() => expect(asked, "hosts other than the test's own").toEqual([]));
  return `http://${await listen(proxy)}`;
}

/** Answers git's own traffic from the bare repository at `bare`. */
export async function answerGit(bare, service, { method, headers, query, raw }) {
  const { stdout } = await execa("git", ["http-backend"], {
    input: raw,
    encoding: "buffer",
    stripFinalNewline: false,
    extendEnv: false,
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: bare,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"],
      REMOTE_USER: "dev",
      PATH_INFO: service,
      REQUEST_METHOD: method,
      QUERY_STRING: query.toString(),
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    },
  });
  const output = Buffer.from(stdout);
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  return {
    headers: Object.fromEntries(lines.map((line) => line.split(": "))),
    body: output.subarray(end + 4),
  };
}

/** The answer of the first route, written like `GET /pulls/:number`, that matches; undefined if none does. */
export function dispatch(routes, request) {
  for (const [route, handle] of Object.entries(routes)) {
    const pattern = new RegExp(`^${route.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`, "i");
    const match = pattern.exec(`${request.method} ${request.path}`);
    if (!match) continue;
    const values = Object.entries(match.groups ?? {}).map(([name, value]) => [
      name,
      decodeURIComponent(value),
    ]);
    const body = request.raw.length > 0 ? JSON.parse(request.raw) : undefined;
    return handle({ ...Object.fromEntries(values), query: request.query, body });
  }
  return undefined;
}

/** One page of a list, as GitHub and GitLab cut it. */
export function page(items, query) {
  const size = Math.min(Number(query.get("per_page") ?? 20), 100);
  const start = (Number(query.get("page") ?? 1) - 1) * size;
  return items.slice(start, start + size);
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}
