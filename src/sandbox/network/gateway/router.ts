import { createServer } from "node:net";
import type { Duplex } from "node:stream";
import { GATEWAY_ADDRESS, OWN_ADDRESS } from "../addresses.js";
import { authority, type Endpoint, joinSockets, readDatagrams, writeDatagram } from "../tunnel.js";
import { datagramOf, openingNumber, type Packet, TCP, udpSegment } from "./packet.js";

// No test can need these ports: only the gateway may listen below 1024.
const OPEN_PORT = 1;
const CLOSED_PORT = 2;

interface Connection {
  /** The port of the gateway's address that it seems to come from. */
  id: number;
  opening: Packet;
  /** Where its packets go; unknown until the real server has answered. */
  port?: number;
  outside?: Duplex;
}

/**
 * Carries what a private network sends to the outside. It speaks no TCP itself: it readdresses each packet to
 * a listener of its own and hands it back to the kernel, and joins what that accepts to the real server.
 */
export class Router {
  readonly #byEnds = new Map<string, Connection>();
  readonly #byId = new Map<number, Connection>();
  readonly #exchanges = new Map<string, Promise<Duplex | undefined>>();
  #lastId = 0;

  constructor(
    private readonly send: (packet: Packet) => void,
    private readonly dial: (to: Endpoint, protocol: "tcp" | "udp") => Promise<Duplex>,
  ) {
    createServer({ noDelay: true }, (inside) => {
      const outside = this.#byId.get(inside.remotePort ?? 0)?.outside;
      if (outside && !outside.errored) joinSockets(inside, outside);
      else inside.destroy();
    }).listen(OPEN_PORT, OWN_ADDRESS);
  }

  route(packet: Packet): void {
    if (packet.protocol !== TCP) void this.#relay(packet);
    else if (packet.to.host === GATEWAY_ADDRESS) this.#toClient(packet);
    else this.#fromClient(packet);
  }

  #fromClient(packet: Packet): void {
    const known = this.#byEnds.get(endsOf(packet));
    const number = openingNumber(packet);
    if (number !== undefined && number !== (known && openingNumber(known.opening))) void this.#open(packet);
    else if (known) this.#toListener(known, packet);
  }

  /** Holds the client's SYN until the real server answers, so the client sees a real refusal or time-out. */
  async #open(opening: Packet): Promise<void> {
    this.#lastId = (this.#lastId % 0xffff) + 1;
    const connection: Connection = { id: this.#lastId, opening };
    const oldest = this.#byId.get(connection.id);
    if (oldest) this.#byEnds.delete(endsOf(oldest.opening));
    this.#byId.set(connection.id, connection);
    this.#byEnds.set(endsOf(opening), connection);
    connection.outside = await this.dial(opening.to, "tcp").catch(() => undefined);
    connection.port = connection.outside ? OPEN_PORT : CLOSED_PORT;
    this.#toListener(connection, opening);
  }

  #toListener({ id, port }: Connection, packet: Packet): void {
    if (port)
      this.send({ ...packet, from: { host: GATEWAY_ADDRESS, port: id }, to: { host: OWN_ADDRESS, port } });
  }

  #toClient(packet: Packet): void {
    const opening = this.#byId.get(packet.to.port)?.opening;
    if (opening) this.send({ ...packet, from: opening.to, to: opening.from });
  }

  async #relay(packet: Packet): Promise<void> {
    const ends = endsOf(packet);
    const exchange = this.#exchanges.get(ends) ?? this.#startExchange(packet);
    this.#exchanges.set(ends, exchange);
    const outside = await exchange;
    if (outside?.writable) writeDatagram(outside, datagramOf(packet));
  }

  async #startExchange(first: Packet): Promise<Duplex | undefined> {
    const forget = () => void this.#exchanges.delete(endsOf(first));
    const outside = await this.dial(first.to, "udp").catch(forget);
    if (!outside) return undefined;
    readDatagrams(outside, (datagram) =>
      this.send({ ...first, from: first.to, to: first.from, segment: udpSegment(datagram) }),
    );
    return outside.on("end", () => outside.destroy()).on("close", forget);
  }
}

function endsOf({ from, to }: Packet): string {
  return `${authority(from)} ${authority(to)}`;
}
