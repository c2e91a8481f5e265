import { createSocket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { connect, isIPv6, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { HttpProxyAgent } from "http-proxy-agent";
import { httpProxyFor } from "../../claude/proxy/route.js";
import type { HostService } from "../../platform/config/sandbox.js";
import { messageOf } from "../../text/errors.js";
import { NAME_SERVERS } from "./addresses.js";
import { isHostAddress, isLoopback } from "./host.js";
import {
  authority,
  type Endpoint,
  endpointOf,
  joinSockets,
  openTunnel,
  readDatagrams,
  writeDatagram,
} from "./tunnel.js";

export interface BridgeRules {
  /** The only ports that may be reached on the host itself. */
  hostPorts: number[];
  /** Sockets that answer in the place of the host's services. */
  standIns: Map<HostService, string>;
  /** The machine's name servers, in the order of the addresses that stand for them. */
  nameServers: string[];
  /** Variables that name the user's own proxy, when commands take the bridge for theirs. */
  upstream?: NodeJS.ProcessEnv;
}

const EXCHANGE_IDLE_MS = 15_000;

/** A private network's way out: an HTTP proxy on a Unix socket, which refuses the host's own addresses. */
export class Bridge {
  readonly #closed = new AbortController();
  readonly #sockets = new Set<Duplex>();
  readonly #server = http.createServer({ requestTimeout: 0 });

  constructor(private readonly rules: BridgeRules) {
    this.#server.on("connection", (socket) => this.#track(socket));
    this.#server.on("connect", (request, inside, head) => {
      inside.unshift(head);
      this.#tunnel(request, inside).catch(() => inside.end("HTTP/1.1 502 Bad Gateway\r\n\r\n"));
    });
    this.#server.on("request", (request, response) => {
      this.#forward(request, response).catch((error) => {
        if (response.headersSent) response.destroy();
        else response.writeHead(502).end(messageOf(error));
      });
    });
  }

  async listen(path: string): Promise<void> {
    await once(this.#server.listen(path), "listening");
  }

  close(): void {
    this.#closed.abort();
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #track<T extends Duplex>(socket: T): T {
    this.#sockets.add(socket);
    socket.on("error", () => socket.destroy()).on("close", () => this.#sockets.delete(socket));
    if (this.#closed.signal.aborted) socket.destroy();
    return socket;
  }

  async #tunnel({ url, headers }: IncomingMessage, inside: Duplex): Promise<void> {
    const target = new URL(`https://${url}`);
    const to = endpointOf(target);
    if (headers.protocol === "udp") await this.#exchange(to, inside as Socket);
    else {
      const proxy = this.#proxyFor(target);
      const outside = await (proxy ? this.#dialThrough(proxy, to) : this.#dial(to));
      joinSockets(inside, outside);
    }
    inside.write("HTTP/1.1 200 OK\r\n\r\n");
  }

  async #forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = new URL(request.url ?? "");
    const proxy = this.#proxyFor(target);
    const socket = proxy ? undefined : await this.#dial(endpointOf(target));
    const { "proxy-connection": _, ...headers } = request.headers;
    const route = proxy ? { agent: new HttpProxyAgent(proxy) } : { createConnection: () => socket };
    const sent = http.request(target, { method: request.method, headers, ...route });
    response.on("close", () => sent.destroy());
    pipeline(request, sent, () => {});
    const [answer] = (await once(sent, "response")) as [IncomingMessage];
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {});
  }

  /** The user's proxy may run on the host, where it would reach what the bridge refuses. */
  #proxyFor(target: URL): URL | undefined {
    const { upstream } = this.rules;
    const named = upstream && httpProxyFor(target, upstream);
    const { host } = endpointOf(target);
    if (!named || /(^|\.)localhost$/.test(host) || isHostAddress(host)) return undefined;
    return new URL(named);
  }

  async #dialThrough(proxy: URL, to: Endpoint): Promise<Duplex> {
    const login = btoa(unescape(`${proxy.username}:${proxy.password}`));
    const request = (proxy.protocol === "https:" ? https : http).request(proxy.origin, {
      method: "CONNECT",
      path: authority(to),
      headers: { host: authority(to), ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) },
    });
    return this.#track(await openTunnel(request.on("socket", (socket) => this.#track(socket))));
  }

  async #dial(to: Endpoint): Promise<Socket> {
    const standIn = this.rules.standIns.get(to.port);
    if (standIn && isHostAddress(to.host)) return this.#track(connect(standIn));
    const addresses = await this.#allowedAddresses(to);
    // A client that asked for localhost may have picked the one that the server does not listen on.
    if (addresses.some(isLoopback) && this.rules.hostPorts.includes(to.port))
      addresses.push("127.0.0.1", "::1");
    let failure: unknown;
    for (const host of new Set(addresses)) {
      const socket = this.#track(connect({ host, port: to.port, allowHalfOpen: true, noDelay: true }));
      try {
        await once(socket, "connect");
        return socket;
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  async #exchange(to: Endpoint, inside: Socket): Promise<void> {
    const [address = ""] = await this.#allowedAddresses(to);
    if (inside.destroyed) return;
    const outside = createSocket(isIPv6(address) ? "udp6" : "udp4");
    inside.setTimeout(EXCHANGE_IDLE_MS, () => inside.destroy()).once("close", () => outside.close());
    outside.on("message", (datagram) => writeDatagram(inside, datagram)).on("error", () => inside.destroy());
    outside.connect(to.port, address);
    await once(outside, "connect");
    readDatagrams(inside, (datagram) => outside.send(datagram));
  }

  async #allowedAddresses({ host, port }: Endpoint): Promise<string[]> {
    const nameServer = port === 53 && this.rules.nameServers[NAME_SERVERS.indexOf(host)];
    if (nameServer) return [nameServer];
    const addresses = (await lookup(host, { all: true })).map(({ address }) => address);
    if (addresses.some(isHostAddress) && !this.rules.hostPorts.includes(port))
      throw new Error(`cst keeps commands from port ${port} of this machine; see sandbox.hostServices.`);
    return addresses;
  }
}
