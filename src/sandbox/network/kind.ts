import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { supervise } from "../../platform/process.js";
import { ISOLATION } from "../confine/bubblewrap.js";
import { findSandboxProgram } from "../confine/level.js";
import { withRoute } from "./launch.js";

/**
 * - `routed`: a private network whose every connection reaches the outside
 * - `proxied`: a private network that only an HTTP proxy leads out of
 * - `host`: the host's own
 */
export type NetworkKind = "routed" | "proxied" | "host";

const probes = new Map<string | undefined, Promise<boolean>>();

export async function networkKind({ hostNetwork }: Pick<SandboxConfig, "hostNetwork">): Promise<NetworkKind> {
  const sandbox = await findSandboxProgram();
  if (hostNetwork || process.platform !== "linux" || !("program" in sandbox)) return "host";
  const probe = probes.get(process.env.PATH) ?? canRoute(sandbox.program);
  probes.set(process.env.PATH, probe);
  return (await probe) ? "routed" : "proxied";
}

/** A container may lack /dev/net/tun, and AppArmor may refuse one bwrap inside another. */
async function canRoute(bwrap: string): Promise<boolean> {
  const launch = { bwrap, args: ISOLATION, gateway: { bridge: "/dev/null", ports: [] } };
  const argv = [...withRoute(launch, { firstPacket: "/dev/null" }), "/bin/sh", "-c", ":"];
  return (await supervise(argv, { cwd: "/", env: process.env, idleMs: 20_000 })).exitCode === 0;
}
