import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { httpProxyOf } from "../../claude/proxy/route.js";
import { variablesFromAll } from "../../ecosystems/registry.js";
import type { HostService } from "../../platform/config/sandbox.js";
import type { Supervised } from "../../platform/process.js";
import { settingsIn } from "../../platform/user-settings.js";
import type { ConfinedOptions } from "../confine/run.js";
import { NAME_SERVERS, PROXY_PORT } from "./addresses.js";
import { Bridge } from "./bridge.js";
import { fetchPorts } from "./fetch-ports.js";
import { listeningPorts } from "./host.js";
import { type Launch, withProxy, withRoute } from "./launch.js";
import { refusedPorts, watcherArguments } from "./refusals.js";

const RESOLVER = "/etc/resolv.conf";

export interface PrivateNetwork
  extends Omit<Launch, "gateway">,
    Pick<ConfinedOptions, "config" | "onRefused"> {
  kind: "routed" | "proxied";
  /** The user's checkout. */
  checkout: string;
  env: NodeJS.ProcessEnv;
  /** An empty folder for the bridge. */
  folder: string;
  /** The socket of each service's stand-in. */
  standIns: Map<HostService, string>;
}

/** Gives `run` the wrapper and the variables for a command that has a loopback of its own and keeps the internet. */
export async function inPrivateNetwork(
  network: PrivateNetwork,
  run: (wrapper: string[], env: Record<string, string>) => Promise<Supervised>,
): Promise<Supervised> {
  const { kind, bwrap, checkout, config, env, folder, standIns, onRefused } = network;
  const allowed = [...config.hostServices, ...(await fetchPorts(checkout))];
  // A port on which nothing listens stays free for the tests' own server. The kernel is slow to list them.
  const hostPorts = allowed.length > 0 ? [...listeningPorts()].filter((port) => allowed.includes(port)) : [];
  const standInPorts = [...standIns.keys()].filter((service) => typeof service === "number");
  const gateway = { bridge: join(folder, "bridge"), ports: [...new Set([...hostPorts, ...standInPorts])] };
  const nameServers = settingsIn([RESOLVER], /^nameserver\s+(\S+)/gm).slice(0, NAME_SERVERS.length);
  const bridge = new Bridge({
    hostPorts,
    standIns,
    nameServers,
    upstream: kind === "proxied" ? process.env : undefined,
  });
  await bridge.listen(gateway.bridge);
  try {
    if (kind === "proxied") {
      const args = [...network.args, "--ro-bind", gateway.bridge, gateway.bridge];
      return await run(withProxy({ bwrap, args, gateway }), useGatewayProxy(env));
    }
    const args = [...network.args, ...replaceResolver(folder, nameServers.length)];
    const headers = onRefused && join(folder, "headers");
    const wrapper = withRoute({ bwrap, args, gateway }, { firstPacket: join(folder, "packet"), headers });
    const result = await run(wrapper, keepLocalRequestsLocal(env));
    if (headers) onRefused(await refusedPorts(watcherArguments(headers).map(({ file }) => file)));
    return result;
  } finally {
    bridge.close();
  }
}

/** Arguments for bwrap that swap the machine's name servers for addresses that lead to them. */
function replaceResolver(folder: string, count: number): string[] {
  if (!existsSync(RESOLVER)) return [];
  const copy = join(folder, "resolv.conf");
  const servers = NAME_SERVERS.slice(0, count).map((address) => `nameserver ${address}`);
  writeFileSync(copy, `${[...servers, ...settingsIn([RESOLVER], /^(?!nameserver)(.+)/gm)].join("\n")}\n`);
  return ["--ro-bind", copy, realpathSync(RESOLVER)];
}

const LOCAL = ["localhost", "127.0.0.1", "::1", "0.0.0.0"];

/** The user's proxy would take a request for localhost to their own servers. */
function keepLocalRequestsLocal(env: NodeJS.ProcessEnv): Record<string, string> {
  const direct = env.no_proxy || env.NO_PROXY;
  if (!(httpProxyOf(env) || env.ALL_PROXY || env.all_proxy) || direct === "*") return {};
  const names = [direct, ...LOCAL].filter(Boolean).join(",");
  return { NO_PROXY: names, no_proxy: names };
}

/** Points the common toolchains at the gateway, in a private network that has no route. */
function useGatewayProxy(env: NodeJS.ProcessEnv): Record<string, string> {
  const url = `http://127.0.0.1:${PROXY_PORT}`;
  return {
    ...Object.fromEntries(
      ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map((name) => [name, url]),
    ),
    NO_PROXY: LOCAL.join(","),
    no_proxy: LOCAL.join(","),
    ...variablesFromAll(({ userSettings }) => userSettings?.useProxy?.("127.0.0.1", PROXY_PORT, env)),
  };
}
