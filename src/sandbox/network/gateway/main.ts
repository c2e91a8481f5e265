// The gateway runs inside a command's private network, and passes its traffic to cst's bridge outside.
import { once } from "node:events";
import { existsSync, read, readFileSync, writeSync } from "node:fs";
import { request } from "node:http";
import { connect, createServer, type Socket } from "node:net";
import { promisify } from "node:util";
import { PROXY_PORT } from "../addresses.js";
import { authority, type Endpoint, joinSockets, openTunnel } from "../tunnel.js";
import { packetBytes, parsePacket } from "./packet.js";
import { Router } from "./router.js";

export interface GatewaySettings {
  /** The bridge's socket. */
  bridge: string;
  /** Ports that lead to the same port of the host. */
  ports: number[];
  /** Without it there is no network device, and the gateway offers an HTTP proxy instead. */
  device?: { fd: number; firstPacket: string };
}

const { bridge, ports, device }: GatewaySettings = JSON.parse(process.argv[2] ?? "");

function dial(to: Endpoint, protocol = "tcp") {
  return openTunnel(
    request({ socketPath: bridge, method: "CONNECT", path: authority(to), headers: { protocol } }),
  );
}

function listen(port: number, host: string | undefined, accept: (inside: Socket) => void) {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, accept);
  return once(server.listen(port, host), "listening");
}

function forward(inside: Socket): void {
  inside.on("error", () => inside.destroy());
  const host = inside.localAddress?.replace(/^::ffff:/, "") ?? "";
  dial({ host, port: inside.localPort ?? 0 }).then(
    (outside) => joinSockets(inside, outside),
    () => inside.destroy(),
  );
}

async function routePackets(fd: number, firstPacket: string): Promise<void> {
  const router = new Router((packet) => writeSync(fd, packetBytes(packet)), dial);
  const route = (bytes: Buffer) => {
    const packet = parsePacket(bytes);
    if (packet) router.route(packet);
  };
  if (existsSync(firstPacket)) route(readFileSync(firstPacket));
  const buffer = Buffer.alloc(0x10000);
  for (;;) route(buffer.subarray(0, (await promisify(read)(fd, buffer, 0, buffer.length, null)).bytesRead));
}

if (device) void routePackets(device.fd, device.firstPacket);
void Promise.allSettled([
  ...ports.map((port) => listen(port, undefined, forward)),
  device || listen(PROXY_PORT, "127.0.0.1", (inside) => joinSockets(inside, connect(bridge))),
]).then(() => writeSync(1, "ready\n"));
