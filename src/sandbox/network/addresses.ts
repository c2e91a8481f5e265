// From 192.0.0.0/29, which is set aside for links inside one machine, so no real server has one of them.
export const OWN_ADDRESS = "192.0.0.2";
export const GATEWAY_ADDRESS = "192.0.0.1";
export const NETMASK = "255.255.255.248";
/** A private network's name servers. The bridge maps them to the machine's, which often listen on its loopback. */
export const NAME_SERVERS = ["192.0.0.3", "192.0.0.4", "192.0.0.5"];

/** Where a private network that has no route finds the HTTP proxy. */
export const PROXY_PORT = 31281;

export function addressBytes(address: string): Buffer {
  return Buffer.from(address.split(".").map(Number));
}
