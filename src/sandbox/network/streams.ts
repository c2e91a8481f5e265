import type { Duplex } from "node:stream";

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
