import { addressBytes } from "../addresses.js";
import type { Endpoint } from "../tunnel.js";

export const TCP = 6;
export const UDP = 17;
const IP_HEADER = 20;
const UDP_HEADER = 8;

/** An IPv4 packet. `segment` is its TCP or UDP header and what follows. */
export interface Packet {
  protocol: typeof TCP | typeof UDP;
  from: Endpoint;
  to: Endpoint;
  segment: Buffer;
}

/** Undefined for anything but a whole TCP or UDP packet. */
export function parsePacket(bytes: Buffer): Packet | undefined {
  if (bytes.length < IP_HEADER || bytes.readUInt8(0) >> 4 !== 4) return undefined;
  const protocol = bytes.readUInt8(9);
  const isFragment = (bytes.readUInt16BE(6) & 0x3fff) !== 0;
  if (isFragment || (protocol !== TCP && protocol !== UDP)) return undefined;
  const segment = Buffer.from(bytes.subarray((bytes.readUInt8(0) & 0xf) * 4));
  if (segment.length < (protocol === TCP ? 20 : UDP_HEADER)) return undefined;
  return {
    protocol,
    from: { host: bytes.subarray(12, 16).join("."), port: segment.readUInt16BE(0) },
    to: { host: bytes.subarray(16, 20).join("."), port: segment.readUInt16BE(2) },
    segment,
  };
}

export function packetBytes({ protocol, from, to, segment }: Packet): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(IP_HEADER), segment]);
  bytes.writeUInt8(0x45, 0);
  bytes.writeUInt16BE(bytes.length, 2);
  bytes.writeUInt8(64, 8);
  bytes.writeUInt8(protocol, 9);
  addressBytes(from.host).copy(bytes, 12);
  addressBytes(to.host).copy(bytes, 16);
  bytes.writeUInt16BE(checksum(bytes.subarray(0, IP_HEADER), 0), 10);

  bytes.writeUInt16BE(from.port, IP_HEADER);
  bytes.writeUInt16BE(to.port, IP_HEADER + 2);
  const field = IP_HEADER + (protocol === TCP ? 16 : 6);
  bytes.writeUInt16BE(0, field);
  // It covers the two addresses, the segment, the protocol and the segment's length.
  bytes.writeUInt16BE(checksum(bytes.subarray(12), protocol + segment.length), field);
  return bytes;
}

/** The first sequence number of a packet that opens a TCP connection. */
export function openingNumber({ segment }: Packet): number | undefined {
  return (segment.readUInt8(13) & 0x12) === 0x02 ? segment.readUInt32BE(4) : undefined;
}

export function datagramOf({ segment }: Packet): Buffer {
  return segment.subarray(UDP_HEADER);
}

export function udpSegment(datagram: Buffer): Buffer {
  const segment = Buffer.concat([Buffer.alloc(UDP_HEADER), datagram]);
  segment.writeUInt16BE(segment.length, 4);
  return segment;
}

/** The internet checksum of RFC 1071. */
function checksum(bytes: Buffer, start: number): number {
  let sum = start;
  for (let index = 0; index < bytes.length; index += 2)
    sum += ((bytes[index] ?? 0) << 8) + (bytes[index + 1] ?? 0);
  return 0xffff - (sum % 0xffff || 0xffff);
}
