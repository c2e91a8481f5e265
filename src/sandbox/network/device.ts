import { addressBytes, GATEWAY_ADDRESS, NETMASK, OWN_ADDRESS } from "./addresses.js";

const DEVICE = "cst0";
const LARGEST_PACKET = 65_000;

// From linux/if_tun.h, linux/sockios.h, linux/if.h and linux/route.h.
const TUNSETIFF = 0x400454ca;
const SIOCADDRT = 0x890b;
const SIOCSIFFLAGS = 0x8914;
const SIOCSIFADDR = 0x8916;
const SIOCSIFNETMASK = 0x891c;
const SIOCSIFMTU = 0x8922;
const IFF_UP = 0x1;
const IFF_TUN_NO_PI = 0x1001;
const RTF_UP_GATEWAY = 0x3;

/**
 * Arguments with which socat makes the open /dev/net/tun at `fd` the network's default route, as `ip` would:
 * that is often not installed. `aliases` become local, so a test that serves itself by the host's name still can.
 */
export function deviceArguments(fd: number, aliases: string[]): string[] {
  const settings = [
    ioctl(SIOCSIFADDR, request(DEVICE, socketAddress(OWN_ADDRESS))),
    ioctl(SIOCSIFNETMASK, request(DEVICE, socketAddress(NETMASK))),
    ioctl(SIOCSIFMTU, request(DEVICE, integer(LARGEST_PACKET))),
    ioctl(SIOCSIFFLAGS, request(DEVICE, integer(IFF_UP))),
    ioctl(SIOCADDRT, defaultRoute()),
    ...aliases.flatMap((address, index) => [
      ioctl(SIOCSIFADDR, request(`lo:${index}`, socketAddress(address))),
      ioctl(SIOCSIFNETMASK, request(`lo:${index}`, socketAddress("255.255.255.255"))),
    ]),
  ];
  // The second address is only a socket to make the calls on. With -T, socat ends without waiting for data.
  return [
    ...["-U", "-T", "0.000001"],
    `FD:${fd},${ioctl(TUNSETIFF, request(DEVICE, integer(IFF_TUN_NO_PI)))}`,
    `UDP4-CONNECT:127.0.0.1:1,${settings.join(",")}`,
  ];
}

function ioctl(call: number, argument: Buffer): string {
  return `ioctl-bin=${call}:x${argument.toString("hex")}`;
}

/** A `struct ifreq`. */
function request(name: string, value: Buffer): Buffer {
  return Buffer.concat([Buffer.from(name.padEnd(16, "\0")), value], 40);
}

/** A `struct sockaddr_in`. */
function socketAddress(address: string): Buffer {
  return Buffer.concat([integer(2), addressBytes(address)], 16);
}

/** A `struct rtentry` of a 64-bit machine. */
function defaultRoute(): Buffer {
  const addresses = ["0.0.0.0", GATEWAY_ADDRESS, "0.0.0.0"].map(socketAddress);
  return Buffer.concat([Buffer.alloc(8), ...addresses, integer(RTF_UP_GATEWAY)], 120);
}

function integer(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}
