import { isRecord } from "../../text/json.js";
import type { FileSource, Settings } from "./report.js";

type Source = FileSource | "managed";

/** The keys below `sandbox` and `permissions` that grant nothing. Any other key there counts as widening. */
const HARMLESS = new RegExp(
  `^(${[
    String.raw`permissions\.(deny\w*|ask|defaultMode|disable\w+|block\w+Directories|webFetchAllowRulesSkipAsk)`,
    String.raw`sandbox\.(failIfUnavailable|autoAllowBashIfSandboxed|ignoreViolations|credentials|ripgrep|bwrapPath|socatPath)`,
    String.raw`sandbox\.((filesystem|network)\.)?(deny\w*|deniedDomains|ask|allowManaged\w+Only|strictAllowlist|covers|tlsTerminate)`,
  ].join("|")})$`,
);
const SECTIONS = ["permissions", "sandbox", "sandbox.filesystem", "sandbox.network"];

/** cst's own `--settings` sets these, and only an administrator's value beats it. */
const OVERRIDDEN = ["sandbox.enabled", "sandbox.allowUnsandboxedCommands"];

export interface Widening {
  /** A dotted path, such as `sandbox.filesystem.allowWrite`. */
  setting: string;
  /** For a list of permission rules: the rule that widens. */
  rule?: string;
}

/** Splits one source's settings into what would let an agent reach further than cst allows, and the rest. */
export function splitWidening(settings: Settings, source: Source): { widening: Widening[]; rest: Settings } {
  const widening: Widening[] = [];
  const sift = (section: Settings, prefix: string): Settings => {
    const kept = Object.entries(section).flatMap(([key, value]) => {
      const setting = prefix + key;
      if (SECTIONS.includes(setting) && isRecord(value)) return [[key, sift(value, `${setting}.`)]];
      if (setting === "permissions.allow" && Array.isArray(value)) {
        const wide = value.filter((rule) => ruleWidens(rule, source));
        widening.push(...wide.map((rule) => ({ setting, rule })));
        return [[key, value.filter((rule) => !wide.includes(rule))]];
      }
      if (prefix === "" || !valueWidens(setting, value, source)) return [[key, value]];
      widening.push({ setting });
      return [];
    });
    return Object.fromEntries(kept);
  };
  return { rest: sift(settings, ""), widening };
}

export function describeWidening({ setting, rule }: Widening): string {
  return rule ? `${rule} in ${setting}` : setting;
}

/** Whether it only lets a command reach more hosts or sockets. */
export function widensNetwork({ setting, rule }: Widening): boolean {
  return setting.startsWith("sandbox.network.") || (rule?.startsWith("WebFetch") ?? false);
}

function valueWidens(setting: string, value: unknown, source: Source): boolean {
  if (HARMLESS.test(setting) || (source !== "managed" && OVERRIDDEN.includes(setting))) return false;
  if (setting === "sandbox.enabled") return value !== true;
  if (setting === "sandbox.limits") return value !== "all";
  return value !== false && !(Array.isArray(value) && value.length === 0);
}

/** The sandbox takes its writable paths and its hosts from permission rules too. */
function ruleWidens(rule: string, source: Source): boolean {
  const inRepository = source === "project" || source === "local";
  // Claude Code takes no host from a repository's files, given cst's `allowUnsandboxedCommands: false`.
  if (rule.startsWith("WebFetch(")) return !inRepository;
  const path = /^(?:Edit|Write|MultiEdit|NotebookEdit)\(\s*(.*)\)$/s.exec(rule)?.[1];
  if (path === undefined) return false;
  // One slash starts at the settings' own root, which for a repository's files is the agent's tree.
  return /^(\/\/|~)|(^|\/)\.\.(\/|$)/.test(path) || (path.startsWith("/") && !inRepository);
}
