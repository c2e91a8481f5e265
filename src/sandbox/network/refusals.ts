import { createReadStream, existsSync } from "node:fs";

const HEADER_BYTES = 20;
const SYN_ACK = 0x12;
const RST_ACK = 0x14;

/** For each IP version, arguments with which socat copies the header of every TCP packet to a file. */
export function watcherArguments(file: string): { file: string; args: string[] }[] {
  // An IPv4 packet is read with its own header, which socat then drops.
  return [4, 6].map((version) => {
    const [bytes, copy] = [HEADER_BYTES * (version === 4 ? 2 : 1), `${file}${version}`];
    return { file: copy, args: ["-u", "-b", String(bytes), `IP${version}-RECV:6`, `CREATE:${copy}`] };
  });
}

/** The ports that refused a connection and never took one: a test that waits for its own server is left out. */
export async function refusedPorts(files: string[]): Promise<number[]> {
  const refused = new Set<number>();
  const served = new Set<number>();
  for (const file of files.filter((path) => existsSync(path))) {
    const chunks: AsyncIterable<Buffer> = createReadStream(file, { highWaterMark: HEADER_BYTES * 4096 });
    for await (const headers of chunks) {
      for (let at = 0; at + HEADER_BYTES <= headers.length; at += HEADER_BYTES) {
        const [port, sequence] = [headers.readUInt16BE(at), headers.readUInt32BE(at + 4)];
        const flags = headers.readUInt8(at + 13) & (SYN_ACK | RST_ACK);
        if (flags === SYN_ACK) served.add(port);
        // The reset of a connection that was open has a sequence number.
        if (flags === RST_ACK && sequence === 0) refused.add(port);
      }
    }
  }
  return [...refused].filter((port) => !served.has(port));
}
