import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { CstError } from "../../text/errors.js";
import { secureContextFor } from "./certificates.js";
import { httpProxyFor } from "./route.js";

interface Outgoing {
  method: string;
  path: string;
  headers: OutgoingHttpHeaders;
  body: Buffer | undefined;
  signal: AbortSignal;
}

const MOST_REDIRECTS = 5;

/** The API, reached as Claude Code would reach it: through the user's gateway, HTTP proxy and certificates. */
export function connectUpstream(env: NodeJS.ProcessEnv) {
  const base = parseUrl("ANTHROPIC_BASE_URL", env.ANTHROPIC_BASE_URL || "https://api.anthropic.com");
  const routes = new Map([[base.origin, routeTo(base, env)]]);

  async function sendTo(url: URL, request: Outgoing, redirects = 0): Promise<IncomingMessage> {
    const route = routes.get(url.origin) ?? routeTo(url, env);
    routes.set(url.origin, route);
    const { method, headers, signal, body } = request;
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      (url.protocol === "https:" ? https : http)
        .request(url, { method, headers, signal, ...route }, resolve)
        .on("error", reject)
        .end(body);
    });
    const next = redirects < MOST_REDIRECTS && movedTo(url, reply);
    if (!next) return reply;
    reply.resume();
    return sendTo(next, request, redirects + 1);
  }

  const root = base.href.replace(/\/+$/, "");
  return {
    host: base.host,
    send: (request: Outgoing) => sendTo(new URL(root + request.path), request),
    close() {
      for (const { agent } of routes.values()) agent.destroy();
    },
  };
}

function routeTo(url: URL, env: NodeJS.ProcessEnv) {
  const secure = url.protocol === "https:";
  const named = httpProxyFor(url, env);
  const via = named && parseUrl("HTTPS_PROXY or HTTP_PROXY", named);
  const tls = (secure || (via && via.protocol === "https:")) && {
    secureContext: secureContextFor(env),
    rejectUnauthorized: env.NODE_TLS_REJECT_UNAUTHORIZED !== "0",
  };
  const options = { keepAlive: true, ...tls };
  const agent = via
    ? new (secure ? HttpsProxyAgent : HttpProxyAgent)(via, options)
    : new (secure ? https : http).Agent(options);
  return { ...tls, agent };
}

/** Where a gateway sends the same request on. The login follows it to no other host, and not out of TLS. */
function movedTo(from: URL, { statusCode, headers: { location } }: IncomingMessage): URL | undefined {
  if ((statusCode !== 307 && statusCode !== 308) || !location || !URL.canParse(location, from.href)) return;
  const to = new URL(location, from);
  return to.hostname === from.hostname && [from.protocol, "https:"].includes(to.protocol) ? to : undefined;
}

function parseUrl(name: string, value: string): URL {
  if (/^https?:/i.test(value) && URL.canParse(value)) return new URL(value);
  throw new CstError(
    "privacy-upstream",
    `${name} is not an http or https URL, so cst's proxy has nowhere to send requests.`,
    "Correct it in your environment or in Claude Code's settings.",
  );
}
