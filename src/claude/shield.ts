import { loadConfig } from "../platform/config/load.js";
import type { Config } from "../platform/config/schema.js";
import type { Repository } from "../platform/repository.js";
import type { Replacements } from "../privacy/mask.js";
import { readSecretFiles } from "../privacy/secrets/env-files.js";
import { aliasedEnv, listedTerms, termsIn } from "../privacy/terms.js";
import { CstError } from "../text/errors.js";
import { plural } from "../text/text.js";
import { type Billing, findBilling } from "./billing.js";
import { claudeEnvironment } from "./program.js";
import { findObstacle, type ProxyObstacle, routeEnv, servedSettingsObstacle } from "./proxy/route.js";
import { envOf, settingsFilesEnv } from "./settings/files.js";
import { askForReport, readClaudeSettings } from "./settings/read.js";

/** Keeps names and secrets from the model in one session: by the proxy, or else by denying their files. */
export interface Shield {
  /** To merge last into the `env` of the one `--settings`. Empty when no proxy runs. */
  env: Record<string, string>;
  /** Files that the agent must not read, as nothing would keep their secrets from the model. */
  denyRead: string[];
  /** Why the proxy is not used, if it is not. */
  obstacle?: ProxyObstacle;
  /** Whether any names are listed. */
  aliases: boolean;
  replacements(): Replacements;
  /** The id of the conversation that last passed through the proxy. */
  lastSession?(): string | undefined;
  close(): Promise<void>;
}

export interface ShieldOptions {
  repository: Repository;
  /** A run's own copy, whose terms count as well as today's. */
  config?: Config;
  /** Where Claude Code will run. */
  cwd: string;
  billing: Billing;
  /** Absolute paths of the env and credential files within the agent's reach. */
  envFiles: string[];
  /** Variables from a `--settings` of the user's own. */
  settingsEnv?: NodeJS.ProcessEnv;
  /** For a person's own conversation: refuses where the proxy cannot be used, even with no terms. */
  required?: boolean;
}

/** Keeps listed names and secrets from the model during one session. The proxy runs wherever it may be used. */
export async function openShield(options: ShieldOptions): Promise<Shield> {
  const terms = [...new Set([...listedTerms(options.repository, options.config), ...termsIn(options.cwd)])];
  const { secrets, files, opaque } = readSecretFiles(options.envFiles);
  const { env, obstacle } = await checkRoute(options, terms);
  if (obstacle) {
    const replacements = () => ({ names: 0, secrets: 0 });
    return { env: {}, denyRead: files, obstacle, aliases: false, replacements, close: async () => {} };
  }

  const [{ openMask }, { startProxy }] = await Promise.all([
    import("../privacy/mask.js"),
    import("./proxy/server.js"),
  ]);
  const { url, ...proxy } = await startProxy(await openMask(options.repository, terms, secrets), env);
  return {
    ...proxy,
    env: { ...routeEnv(url, env, terms.length > 0), ...aliasedEnv(terms) },
    aliases: terms.length > 0,
    denyRead: opaque,
  };
}

/** Throws what `openShield` would when terms cannot be aliased, before anything has been made for a run. */
export async function refuseUnshielded(
  repository: Repository,
  config?: Config,
  billing?: ReturnType<typeof findBilling>,
): Promise<void> {
  const terms = listedTerms(repository, config);
  const cwd = repository.root;
  if (terms.length === 0) return;
  await checkRoute({ repository, cwd, billing: await (billing ?? findBilling(cwd)) }, terms);
}

async function checkRoute(
  { repository, cwd, billing, settingsEnv, required }: Omit<ShieldOptions, "envFiles">,
  terms: string[],
) {
  // Only Claude Code knows what macOS's managed preferences and an organisation's server set. `cst privacy run`
  // confines no agent, so it skips the checks that `readClaudeSettings` makes.
  const { sources } = await (required
    ? askForReport(cwd, ["--settings", JSON.stringify({ disableAllHooks: true })], claudeEnvironment())
    : readClaudeSettings(repository));
  const managed = envOf(sources.managed);
  // An agent could write another gateway into its sandbox's settings.
  const files = settingsFilesEnv(repository, required ? cwd : repository.root);
  const env = { ...process.env, ...files, ...settingsEnv, ...managed };
  // From the user's own file alone: a repository cannot make this choice for whoever clones it.
  const obstacle = findObstacle(billing, env, managed, loadConfig(undefined).privacy.proxySubscription);
  if (terms.length === 0 && !required) return { env, obstacle: obstacle ?? servedSettingsObstacle(env) };
  if (!obstacle) return { env, obstacle };
  const duty =
    terms.length > 0 ? `${plural(terms.length, "privacy term")} must be aliased` : "secrets must be replaced";
  throw new CstError(
    obstacle.code,
    `Nothing was sent: ${duty} here, but ${obstacle.cause}.`,
    obstacle.remedy,
  );
}
