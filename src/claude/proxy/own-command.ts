import { basename, resolve } from "node:path";
import { quote } from "shlex";
import { readText } from "../../platform/read-text.js";
import { CstError } from "../../text/errors.js";
import { isRecord, parseJson } from "../../text/json.js";

/** These move the conversation to another process or machine, where the proxy is not in its way. */
const BYPASSES_PROXY =
  /^(--(bg|background|cloud|desktop|environment|remote|remote-control|rc|teleport|tmux)(=|$)|(agents|attach|remote-control|respawn|ultrareview)$)/;

/** Flags that Claude Code forgets on a resume, each with the number of values that it takes. */
const FLAGS_TO_REPEAT: [RegExp, number][] = [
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
    } else if (!BYPASSES_PROXY.test(arg)) args.push(arg);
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
 * The command that resumes a conversation behind a new proxy. The one that Claude Code prints names a settings file
 * that is gone by then. Undefined when there is nothing to resume.
 */
export function resumeLine(
  { program, args, settingsSource }: ReturnType<typeof parseOwnCommand>,
  session: string | undefined,
): string | undefined {
  if (args.includes("--no-session-persistence")) return undefined;
  // If the user resumed and quit at once, the proxy saw no session id, so their own resume flag is repeated.
  const at = args.findIndex((arg) => /^(--resume|-r|--continue|-c)$|^--resume=/.test(arg));
  const again = args.slice(at, at + (/^(--resume|-r)$/.test(args[at] ?? "") ? 2 : 1));
  if (!session && at === -1) return undefined;
  const words = [
    program,
    ...(settingsSource ? ["--settings", settingsSource] : []),
    ...flagsToRepeat(args),
    ...(session ? ["--resume", session] : again),
  ];
  return `cst privacy run -- ${words.map(quote).join(" ")}`;
}

/**
 * cst merges the user's `--settings` into its own, and Claude Code silently drops all of it over one value of the
 * wrong type. The environment then still points at the proxy, unless a settings file overrides it: that case is
 * refused.
 */
export function refuseFragileRoute(settings: Record<string, unknown>, filesEnv: NodeJS.ProcessEnv): void {
  const conflicting = Object.keys(filesEnv).find((name) =>
    /^(ANTHROPIC_BASE_URL|NO_PROXY|CLAUDE_CODE_USE_.*)$/i.test(name),
  );
  if (!conflicting || Object.keys(settings).length === 0) return;
  throw new CstError(
    "privacy-settings",
    `Nothing was sent: your Claude Code settings set ${conflicting}, so one mistake in your own --settings would lead round cst's proxy.`,
    `Move those settings to .claude/settings.local.json, or set ${conflicting} in the environment instead.`,
  );
}

/** The flags that say what a conversation may do, which Claude Code forgets on a resume. */
function flagsToRepeat(args: readonly string[]): string[] {
  let values = 0;
  return args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).filter((arg) => {
    if (!arg.startsWith("-")) return values-- > 0;
    const [name = "", value] = arg.split("=", 2);
    const takes = FLAGS_TO_REPEAT.find(([pattern]) => pattern.test(name))?.[1];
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
