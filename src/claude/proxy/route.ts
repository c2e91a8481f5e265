import { join } from "node:path";
import { readText } from "../../platform/read-text.js";
import { isRecord, parseJson } from "../../text/json.js";
import type { Billing } from "../billing.js";
import { STAY_IN_FOREGROUND } from "../program.js";
import { claudeFolder, isOn } from "../settings/files.js";

/** Each of these sends requests somewhere other than to `ANTHROPIC_BASE_URL`. */
const OTHER_ROUTES = [
  ...["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY"].map(
    (name) => `CLAUDE_CODE_USE_${name}`,
  ),
  "ANTHROPIC_UNIX_SOCKET",
];

/** Claude Code's other traffic, which carries paths, errors and transcripts past the proxy. */
const NO_OTHER_TRAFFIC = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_ARTIFACT: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_BUG_COMMAND: "1",
  DISABLE_FEEDBACK_COMMAND: "1",
};

export interface ProxyObstacle {
  code: string;
  cause: string;
  remedy: string;
}

/** Why Claude Code's requests cannot be made to pass through the proxy, if they cannot. */
export function findObstacle(
  billing: Billing,
  env: NodeJS.ProcessEnv,
  managed: NodeJS.ProcessEnv,
  consented: boolean,
): ProxyObstacle | undefined {
  const otherRoute = OTHER_ROUTES.find((name) => isOn(managed[name] ?? env[name]));
  if (otherRoute || billing.kind === "provider") {
    return {
      code: "privacy-provider",
      cause: `requests ${otherRoute ? `made with ${otherRoute}` : `paid by ${billing.payer}`} cannot pass through cst's proxy`,
      remedy: "Use an Anthropic API key or a gateway (ANTHROPIC_BASE_URL).",
    };
  }
  if (isOn(env.CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER) && httpProxyOf(env)) {
    return {
      code: "privacy-upstream",
      cause: "your HTTP proxy's login comes from Claude Code's proxyAuthHelper, which cst's proxy cannot use",
      remedy: "Put the login in HTTPS_PROXY, or use a gateway (ANTHROPIC_BASE_URL).",
    };
  }
  const bypassed = noProxyNames(managed).length > 0 && !bypassesProxy(new URL("http://127.0.0.1"), managed);
  if (managed.ANTHROPIC_BASE_URL !== undefined || (bypassed && httpProxyOf({ ...env, ...managed }))) {
    return {
      code: "privacy-managed",
      cause: `Claude Code's managed settings fix ${bypassed ? "NO_PROXY" : "ANTHROPIC_BASE_URL"}, so requests would go round cst's proxy`,
      remedy:
        "Ask your administrator to set it in the environment or in user settings, where cst keeps it upstream.",
    };
  }
  if (billing.kind !== "subscription" || consented) return undefined;
  return {
    code: "privacy-subscription",
    cause: "you have not chosen to send your Claude subscription login through cst's local proxy",
    remedy: "Choose it once: cst privacy subscription allow\nOr use an API key: set ANTHROPIC_API_KEY.",
  };
}

/** What makes Claude Code talk to the proxy and nothing else. It must go in `--settings`, which beats the user's files. */
export function routeEnv(url: string, env: NodeJS.ProcessEnv, hasTerms: boolean): Record<string, string> {
  // Otherwise the user's HTTP proxy would get the request before it is aliased.
  const names = noProxyNames(env);
  const direct = names.includes("*") ? "*" : [...new Set([...names, "127.0.0.1"])].join(",");
  return {
    ...Object.fromEntries(OTHER_ROUTES.map((name) => [name, ""])),
    ...NO_OTHER_TRAFFIC,
    ...STAY_IN_FOREGROUND,
    // WebFetch asks Anthropic about each host by its real name, and the user's own monitoring is sent paths.
    ...(hasTerms && { CLAUDE_CODE_DISABLE_WEB_FETCH: "1", CLAUDE_CODE_ENABLE_TELEMETRY: "0" }),
    // The proxy has to read each request.
    CLAUDE_CODE_GZIP_REQUEST_BODIES: "0",
    ANTHROPIC_BASE_URL: url,
    NO_PROXY: direct,
    no_proxy: direct,
  };
}

/** Claude Code takes the first of these for every request, whatever its scheme. */
export function httpProxyOf(env: NodeJS.ProcessEnv): string | undefined {
  return env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY;
}

/** The URL of the user's HTTP proxy, unless they have none or exempt this address from it. */
export function httpProxyFor(target: URL, env: NodeJS.ProcessEnv): string | undefined {
  const named = bypassesProxy(target, env) ? undefined : httpProxyOf(env);
  return !named || named.includes("://") ? named : `http://${named}`;
}

function bypassesProxy({ hostname, port, protocol }: URL, env: NodeJS.ProcessEnv): boolean {
  const hosts = [hostname, `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`];
  return noProxyNames(env).some(
    (name) =>
      name === "*" || hosts.some((host) => `.${host}`.endsWith(name.toLowerCase().replace(/^\*?\.?/, "."))),
  );
}

function noProxyNames(env: NodeJS.ProcessEnv): string[] {
  return (env.no_proxy || env.NO_PROXY || "").split(/[\s,]+/).filter(Boolean);
}

/**
 * Claude Code applies an organisation's server-managed settings only when it talks to Anthropic directly, so the
 * proxy would switch them off. If it has fetched any, cst redacts secrets without the proxy.
 */
export function servedSettingsObstacle(env: NodeJS.ProcessEnv): ProxyObstacle | undefined {
  const copy = join(claudeFolder(env), "remote-settings.json");
  const served = parseJson(readText(copy) ?? "");
  if (!isRecord(served) || Object.keys(served).length === 0) return undefined;
  // With a gateway of the user's own, they do not apply in any case.
  if (env.ANTHROPIC_BASE_URL && !env.ANTHROPIC_BASE_URL.startsWith("https://api.anthropic.com"))
    return undefined;
  return {
    code: "privacy-managed",
    cause: "your organisation's server-managed settings would not apply behind cst's proxy",
    remedy: "To use the proxy, ask your administrator to deliver them as managed settings on this machine.",
  };
}
