import { httpProxyOf } from "../../claude/proxy/route.js";
import { variablesFromAll } from "../../ecosystems/registry.js";
import { PROXY_PORT } from "./addresses.js";

const LOCAL = ["localhost", "127.0.0.1", "::1", "0.0.0.0"];

/** The user's proxy would take a request for localhost to their own servers. */
export function keepLocalRequestsLocal(env: NodeJS.ProcessEnv): Record<string, string> {
  const direct = env.no_proxy || env.NO_PROXY;
  if (!(httpProxyOf(env) || env.ALL_PROXY || env.all_proxy) || direct === "*") return {};
  const names = [direct, ...LOCAL].filter(Boolean).join(",");
  return { NO_PROXY: names, no_proxy: names };
}

/** Points the common toolchains at the gateway, in a private network that has no route. */
export function useGatewayProxy(env: NodeJS.ProcessEnv): Record<string, string> {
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
