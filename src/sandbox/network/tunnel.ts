import type { ClientRequest } from "node:http";
import { isIPv6 } from "node:net";
import type { Duplex } from "node:stream";

export interface Endpoint {
  host: string;
  port: number;
}

/** As a CONNECT request names it. */
export function authority({ host, port }: Endpoint): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function endpointOf({ hostname, port, protocol }: URL): Endpoint {
  const usual = protocol.startsWith("socks") ? 1080 : protocol.endsWith("https:") ? 443 : 80;
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port) || usual };
}

/** Sends a CONNECT request, and gives the connection that it opens. */
export function openTunnel(request: ClientRequest): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    request.on("error", reject).end();
    request.on("connect", ({ statusCode }, socket, head) => {
      socket.on("error", () => socket.destroy());
      if (statusCode !== 200) {
        socket.destroy();
        return reject(new Error(`the proxy answered ${statusCode}`));
      }
      socket.allowHalfOpen = true;
      socket.unshift(head);
      resolve(socket);
    });
  });
}

/** Joins two connections. Each direction ends on its own, and an error on either side ends both. */
export function joinSockets(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.allowHalfOpen = true;
    from.on("error", () => to.destroy()).pipe(to);
  }
}

/** Sends a datagram over a stream, behind its length so that the reader can tell where it ends. */
export function writeDatagram(stream: Duplex, datagram: Buffer): void {
  const length = Buffer.alloc(2);
  length.writeUInt16BE(datagram.length);
  stream.write(Buffer.concat([length, datagram]));
}

export function readDatagrams(stream: Duplex, receive: (datagram: Buffer) => void): void {
  let pending = Buffer.alloc(0);
  stream.on("data", (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 2 && pending.length >= 2 + pending.readUInt16BE()) {
      const end = 2 + pending.readUInt16BE();
      receive(pending.subarray(2, end));
      pending = pending.subarray(end);
    }
  });
}
