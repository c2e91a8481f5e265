import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";
import { CstError, hasCode, messageOf } from "../../text/errors.js";
import type { Pricing } from "../ledger/load.js";
import { pageHtml } from "../report/page.js";
import { type Api, createApi } from "./api.js";
import { ServerMemory } from "./memory.js";

const ADDRESS = "127.0.0.1";
/** Fixed, so that bookmarks outlive a launch. */
const USUAL_PORT = 3456;
/** Refuses other Host headers, against DNS rebinding. Any port is accepted, since a forwarded one differs. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Serves the interface on loopback. Without a port, the usual one if it is free, else any. */
export async function serveExplorer(config: Pricing, port?: number) {
  const token = randomBytes(24).toString("base64url");
  const memory = new ServerMemory(config);
  const server = createServer(getRequestListener(createApp(createApi(memory), token).fetch));
  try {
    await listen(server, port ?? USUAL_PORT);
  } catch (error) {
    if (!hasCode(error, "EADDRINUSE", "EACCES")) throw error;
    if (port !== undefined)
      throw new CstError(
        "port-taken",
        `Cannot use port ${port}: ${messageOf(error)}`,
        "Leave out --port, or name another.",
      );
    await listen(server, 0);
  }
  const bound = (server.address() as AddressInfo).port;
  const close = () => server.close().closeAllConnections();
  return { url: `http://${ADDRESS}:${bound}/?token=${token}`, port: bound, token, close };
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, ADDRESS), "listening");
}

/**
 * The page keeps the token in its origin's storage and sends it as a header. A cookie would also go to
 * every other server on this machine, since cookies ignore ports.
 */
function createApp(api: Api, token: string) {
  const page = pageHtml("cst explore");
  return new Hono()
    .use(secureHeaders({ xFrameOptions: "DENY", strictTransportSecurity: false }))
    .use(async (c, next) => {
      c.header("Cache-Control", "no-store");
      if (!LOOPBACK_HOST.test(c.req.header("host") ?? "")) return c.text("Unknown host.", 403);
      const offered = c.req.header("authorization")?.replace(/^Bearer /, "") ?? c.req.query("token") ?? "";
      if (await timingSafeEqual(token, offered)) return next();
      // The page itself holds no data. This is how a bookmark opens.
      if (c.req.path === "/") return c.html(page, 401);
      const message = "This page does not have the token of the running server.";
      const hint = "Open the link that cst explore printed, then reload this page.";
      return c.json({ error: { message, hint } }, 401);
    })
    .get("/", (c) => c.html(page))
    .get("/api/:name", async (c) => {
      const name = c.req.param("name");
      if (!Object.hasOwn(api, name)) return c.notFound();
      const answer: object = await api[name as keyof Api](c.req.query(), c.req.raw.signal);
      return c.json(answer);
    })
    .onError((error, c) => {
      if (!(error instanceof CstError))
        return c.json({ error: { message: messageOf(error), hint: "Reload the page." } }, 500);
      const { message, hint, code } = error;
      return c.json({ error: { message, hint } }, code.endsWith("-missing") ? 404 : 400);
    });
}
