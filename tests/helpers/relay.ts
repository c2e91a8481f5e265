import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * Puts a gateway in front of a workspace's scripted model. For each reply, `alter` may give more `headers`, and
 * `events`, which rewrites the list of streamed events. A list that lacks its end is left open until
 * `dropWhen` resolves. Dropped at once, its events could be lost unread.
 */
export async function relay({ env }, alter) {
  const upstream = env.ANTHROPIC_BASE_URL;
  let count = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const session = String(request.headers["x-claude-code-session-id"]);
    const reply = await fetch(upstream + request.url, {
      method: "POST",
      body,
      headers: { "x-claude-code-session-id": session },
    }).catch(() => undefined);
    if (!reply) return response.destroy();
    const [raw, type] = [await reply.text(), reply.headers.get("content-type") ?? ""];
    if (!type.includes("event-stream"))
      return response.writeHead(reply.status, { "content-type": type }).end(raw);
    const { headers = {}, events = (all) => all, dropWhen } = alter(count++, body) ?? {};
    const sent = events([...raw.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data ?? "")));
    response.writeHead(200, { "content-type": type, "request-id": `req_${count}`, ...headers });
    const stream = sent.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    if (sent.at(-1).type === "message_stop") return response.end(stream);
    response.write(stream);
    return dropWhen?.().then(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function subscribe({ env }) {
  env.ANTHROPIC_API_KEY = undefined;
  env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
}

/** The headers of a reply that is paid extra usage until `resetsAt`, in epoch seconds. */
export function extraUsageHeaders(resetsAt) {
  const fields = {
    status: "rejected",
    "overage-status": "allowed",
    "overage-in-use": "true",
    "5h-utilization": "1.0",
    "5h-reset": String(resetsAt),
  };
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
}
