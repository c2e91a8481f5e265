import { join, quote } from "shlex";
import { packagePath } from "../../platform/paths.js";
import { findProgram } from "../../platform/programs.js";
import { OWN_ADDRESS } from "./addresses.js";
import { deviceArguments } from "./device.js";
import type { GatewaySettings } from "./gateway/main.js";
import { deviceAddresses, isLoopback } from "./host.js";
import { watcherArguments } from "./refusals.js";

const DEVICE_FD = 5;
const MOST_ALIASES = 16;

export interface Launch {
  bwrap: string;
  /** The command's confinement. */
  args: string[];
  gateway: Omit<GatewaySettings, "device">;
}

/**
 * The start of a command line that runs a command in a network with a route to the gateway. Making one takes
 * rights that the command must not have, so an outer bwrap makes it and an inner one confines the command.
 */
export function withRoute(
  { bwrap, args, gateway }: Launch,
  files: { firstPacket: string; headers?: string },
) {
  const socat = findProgram("socat") ?? "socat";
  const aliases = deviceAddresses()
    .filter((address) => !address.includes(":") && !isLoopback(address) && address !== OWN_ADDRESS)
    .slice(0, MOST_ALIASES);
  const start = gatewayCommand({ ...gateway, device: { fd: DEVICE_FD, firstPacket: files.firstPacket } });
  // `command -p` ignores PATH: the tree's own programs come first there, and this script is not confined.
  const awaitPacket = `command -p dd bs=65536 count=1 <&${DEVICE_FD} >${quote(files.firstPacket)}`;
  const watchers = files.headers ? watcherArguments(files.headers) : [];
  const script = [
    // The gateway does not route IPv6, and the kernel's IPv6 set-up packets would start it for nothing.
    "{ echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6; } 2>/dev/null",
    // They start while the device is set up, and each makes its file once it listens.
    ...watchers.map(({ args }, index) => `${join([socat, ...args])} >/dev/null 2>&1 & watcher${index}=$!`),
    `exec ${DEVICE_FD}<>/dev/net/tun`,
    `${join([socat, ...deviceArguments(DEVICE_FD, aliases)])} || exit`,
    // Most commands never leave their loopback, and need not wait for Node.js to start.
    gateway.ports.length > 0 ? untilReady(start) : `(${awaitPacket} && exec ${start}) >/dev/null 2>&1 &`,
    ...watchers.map(
      ({ file }, index) =>
        `until [ -e ${quote(file)} ] || ! kill -0 $watcher${index} 2>/dev/null; do command -p sleep 0.002; done`,
    ),
    `exec "$@" ${DEVICE_FD}<&-`,
  ];
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const as = (user: unknown, group: unknown) =>
    uid === 0 ? [] : ["--unshare-user", "--uid", String(user), "--gid", String(group)];
  return [
    ...[bwrap, "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", ...as(0, 0), "--cap-add", "ALL"],
    ...["/bin/sh", "-c", script.join("\n"), "sh"],
    ...[bwrap, ...as(uid, gid), ...args],
  ];
}

/** The same for a machine that allows no network device: the only way out is the gateway's HTTP proxy. */
export function withProxy({ bwrap, args, gateway }: Launch): string[] {
  const script = `${untilReady(gatewayCommand(gateway))}\nexec "$@"`;
  return [bwrap, "--unshare-net", ...args, "/bin/sh", "-c", script, "sh"];
}

export function gatewayProgram(): string {
  return packagePath("dist/gateway.cjs");
}

function gatewayCommand(settings: GatewaySettings): string {
  // NODE_OPTIONS may load the project's code.
  return join([
    "/usr/bin/env",
    "NODE_OPTIONS=",
    process.execPath,
    gatewayProgram(),
    JSON.stringify(settings),
  ]);
}

function untilReady(command: string): string {
  return `(${command} 2>/dev/null &) | read _`;
}
