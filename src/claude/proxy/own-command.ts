import { basename, resolve } from "node:path";
import { quote } from "shlex";
import { readText } from "../../platform/read-text.js";
import { CstError } from "../../text/errors.js";
import { isRecord, parseJson } from "../../text/json.js";
import type { Env } from "./settings-env.js";

/** These move the conversation to another process or machine, where the proxy is not in its way. */
const ELSEWHERE =
  /^(--(bg|background|cloud|desktop|environment|remote|remote-control|rc|teleport|tmux)(=|$)|(agents|attach|remote-control|respawn|ultrareview)$)/;

/** With how many values each takes. */
const LASTING: [RegExp, number][] = [
  [/^--(bare|safe-mode|restricted|strict-mcp-config)$/, 0],
  [/^--(permission-mode|model|effort|agent|setting-sources|plugin-dir)$/, 1],
  [/^--((dis)?allowed(Tools|-tools)|tools|add-dir|mcp-config)$/, Number.POSITIVE_INFINITY],
];

/** Takes a user's own `claude` command line apart. Claude Code reads only one `--settings`, so theirs is merged. */
export function parseOwnCommand([program = "", ...given]: readonly string[], cwd: string) {
  if (basename(program) !== "claude") {
    throw new CstError(
      "usage",
      `cst can guarantee aliasing only for Claude Code, not for "${program}".`,
      "Start it like this: cst privacy run -- claude",
    );
  }
  const args: string[] = [];
  let settings: Record<string, unknown> = {};
  let settingsSource: string | undefined;
  const rest = [...given];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") args.push(arg, ...rest.splice(0));
    else if (/^--settings(=|$)/.test(arg)) {
      settingsSource = arg === "--settings" ? (rest.shift() ?? "") : arg.slice("--settings=".length);
      settings = readSettings(settingsSource, cwd);
    } else if (!ELSEWHERE.test(arg)) args.push(arg);
    else {
      throw new CstError(
        "privacy-elsewhere",
        `Nothing was sent: with ${arg}, the conversation would not pass through cst's proxy.`,
        "Leave it out.",
      );
    }
  }
  return { program, args, settings, settingsSource };
}

/**
 * The shell line that goes on with a conversation behind a new proxy. Claude Code's own names a settings file
 * that is gone by then. Undefined when there is nothing to resume.
 */
export function resumeLine(
  { program, args, settingsSource }: ReturnType<typeof parseOwnCommand>,
  session: string | undefined,
): string | undefined {
  if (args.includes("--no-session-persistence")) return undefined;
  // A resumed conversation that was left at once has sent nothing.
  const at = args.findIndex((arg) => /^(--resume|-r|--continue|-c)$|^--resume=/.test(arg));
  const again = args.slice(at, at + (/^(--resume|-r)$/.test(args[at] ?? "") ? 2 : 1));
  if (!session && at === -1) return undefined;
  const words = [
    program,
    ...(settingsSource ? ["--settings", settingsSource] : []),
    ...lastingFlags(args),
    ...(session ? ["--resume", session] : again),
  ];
  return `cst privacy run -- ${words.map(quote).join(" ")}`;
}

/**
 * Claude Code silently drops a whole `--settings` over one wrongly typed value, and cst's route with it.
 * The environment then still leads to the proxy, unless a settings file overrides that.
 */
export function refuseDroppableRoute(settings: Record<string, unknown>, filesEnv: Env): void {
  const rival = Object.keys(filesEnv).find((name) =>
    /^(ANTHROPIC_BASE_URL|NO_PROXY|CLAUDE_CODE_USE_.*)$/i.test(name),
  );
  if (!rival || Object.keys(settings).length === 0) return;
  throw new CstError(
    "privacy-settings",
    `Nothing was sent: your Claude Code settings set ${rival}, so one mistake in your own --settings would lead round cst's proxy.`,
    `Move those settings to .claude/settings.local.json, or set ${rival} in the environment instead.`,
  );
}

/** The flags that say what a conversation may do, which Claude Code forgets on a resume. */
function lastingFlags(args: readonly string[]): string[] {
  let values = 0;
  return args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).filter((arg) => {
    if (!arg.startsWith("-")) return values-- > 0;
    const [name = "", value] = arg.split("=", 2);
    const takes = LASTING.find(([pattern]) => pattern.test(name))?.[1];
    values = value === undefined ? (takes ?? 0) : 0;
    return takes !== undefined;
  });
}

function readSettings(value: string, cwd: string): Record<string, unknown> {
  const settings = parseJson(
    value.trimStart().startsWith("{") ? value : (readText(resolve(cwd, value)) ?? ""),
  );
  if (isRecord(settings)) return settings;
  throw new CstError(
    "usage",
    "--settings is neither a JSON object nor a file that holds one.",
    "Correct it.",
  );
}
