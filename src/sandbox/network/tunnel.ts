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
