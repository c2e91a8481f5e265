import { CstError } from "../../text/errors.js";
import { valueAt } from "../../text/json.js";
import { isOn, managedPlace } from "./files.js";
import type { SettingsReport } from "./report.js";
import { describeWidening, splitWidening, type Widening, widensNetwork } from "./widening.js";

/** With any of these in force, Claude Code's sandbox is not the one that cst describes. */
const SANDBOX_VARIABLES = [
  "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB",
  "CLAUDE_CODE_SHELL_PREFIX",
  "CLAUDE_CODE_TMPDIR",
];

/** Throws if an administrator's settings, which override cst's, switch off the guard or cst's rules. */
export function refuseManagedOverrides({ hooks, sources }: SettingsReport): void {
  const managed = (...path: string[]) => valueAt(sources.managed, path);
  const noGuard = "keeps cst's guard from running";
  const locks = [
    [hooks.policy.disabledByPolicy, "disableAllHooks", noGuard],
    [hooks.policy.managedOnly, "allowManagedHooksOnly", noGuard],
    [hooks.policy.pluginOnly, "strictPluginOnlyCustomization", noGuard],
    [hooks.safeMode, "env.CLAUDE_CODE_SAFE_MODE", noGuard],
    [hooks.bareMode, "env.CLAUDE_CODE_SIMPLE", noGuard],
    [managed("allowManagedPermissionRulesOnly"), "allowManagedPermissionRulesOnly", "voids cst's rules"],
    [
      managed("env", "CLAUDE_ENV_FILE") !== undefined,
      "env.CLAUDE_ENV_FILE",
      "keeps cst from removing credentials from the agent's shell",
    ],
  ] as const;
  const [, setting, effect] = locks.find(([inForce]) => inForce) ?? [];
  if (setting) throw managedRefusal(setting, effect ?? noGuard);
}

export function managedRefusal(setting: string, effect: string): CstError {
  return new CstError(
    "claude-policy",
    `No agent can be confined here: ${setting} in ${managedPlace(setting)} ${effect}.`,
    "Ask whoever manages Claude Code on this machine to lift it, or run cst on another.",
  );
}

/** The managed settings that widen the sandbox or its network, each named with its file. */
export function managedWidening({ sources }: SettingsReport): { sandbox: string[]; network: string[] } {
  const { managed = {} } = sources;
  const variables = SANDBOX_VARIABLES.filter((name) => isOn(String(valueAt(managed, ["env", name]) ?? "")));
  const all: Widening[] = [
    ...splitWidening(managed, "managed").widening,
    ...variables.map((name) => ({ setting: `env.${name}` })),
  ];
  const describe = (each: Widening) => `${describeWidening(each)} in ${managedPlace(each.setting)}`;
  return {
    sandbox: all.filter((each) => !widensNetwork(each)).map(describe),
    network: all.filter(widensNetwork).map(describe),
  };
}
