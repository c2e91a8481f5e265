import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { join } from "node:path";
import type { HostService } from "../../platform/config/sandbox.js";

/** Dummy servers that take the place of the user's real ones, to learn whether a command tries to use those. */
export interface StandIns {
  services: HostService[];
  onUse(service: HostService): void;
}

/** Starts one for each service, on a socket in `folder`. It gives every caller an empty answer. */
export async function withStandIns<T>(
  folder: string,
  standIns: StandIns | undefined,
  work: (sockets: Map<HostService, string>) => Promise<T>,
): Promise<T> {
  const sockets = new Map<HostService, string>();
  const servers: Server[] = [];
  for (const service of standIns?.services ?? []) {
    const path = join(folder, `stand-in-${servers.length}`);
    const server = createServer((socket) => {
      standIns?.onUse(service);
      socket
        .on("error", () => socket.destroy())
        .resume()
        .unref();
      socket.end("HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    });
    servers.push(server);
    sockets.set(service, path);
    await once(server.listen(path), "listening");
  }
  try {
    return await work(sockets);
  } finally {
    for (const server of servers) server.close();
  }
}
