import { BlockList } from "node:net";
import { networkInterfaces } from "node:os";
import { settingsIn } from "../../platform/user-settings.js";
import { orNothing } from "../../text/errors.js";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addSubnet("0.0.0.0", 8);
LOOPBACK.addRange("::", "::1", "ipv6");

/** A cloud's metadata service, which hands out the machine's credentials, is on a link-local address. */
const LINK_LOCAL = new BlockList();
LINK_LOCAL.addSubnet("169.254.0.0", 16);
LINK_LOCAL.addSubnet("fe80::", 10, "ipv6");

const familyOf = (address: string) => (address.includes(":") ? "ipv6" : "ipv4");

export function isLoopback(address: string): boolean {
  return LOOPBACK.check(address, familyOf(address));
}

/** The addresses of this machine's network devices. */
export function deviceAddresses(): string[] {
  return Object.values(orNothing(networkInterfaces) ?? {}).flatMap(
    (entries) => entries?.map(({ address }) => address) ?? [],
  );
}

/** Whether an address leads to this machine, or to what only it can reach. */
export function isHostAddress(address: string): boolean {
  const own = new BlockList();
  // Node leaves out a device that is down, such as Docker's bridge with no container, whose address still answers.
  const routed = orNothing(() => settingsIn(["/proc/net/fib_trie"], /([\d.]+)\n\s+\/32 host LOCAL/g)) ?? [];
  for (const each of [...deviceAddresses(), ...routed]) own.addAddress(each, familyOf(each));
  return [LOOPBACK, LINK_LOCAL, own].some((list) => list.check(address, familyOf(address)));
}

/** The TCP ports on which something listens on this Linux machine. */
export function listeningPorts(): Set<number> {
  const ports = settingsIn(["/proc/net/tcp", "/proc/net/tcp6"], /^ *\d+: \w+:(\w+) \w+:\w+ 0A /gm);
  return new Set(ports.map((hex) => Number.parseInt(hex, 16)));
}
