import { withoutBullet, withoutComments } from "./read.js";

export interface PathList {
  /** Relative to the repository, with `/`. Only `*` is a wildcard. */
  paths: string[];
  /** Lines that name no path, and so cannot be enforced. */
  prose: string[];
}

export interface Tree {
  root: string;
  exists(path: string): boolean;
}

/** The paths in "Files in play" or "Must not touch": quoted, linked or bare, with or without a note. */
export function parsePaths(section: string, tree: Tree): PathList {
  const paths = new Set<string>();
  const prose: string[] = [];
  for (const raw of withoutComments(section).split("\n")) {
    const line = withoutBullet(raw.replace(/^\s*>/, "")).trim();
    if (/^(?:```|~~~|(?:none|nothing|n\/a|tbd|[-|: ]*)\.?$)/i.test(line)) continue;
    const named = withChoices(line)
      .flatMap(withChoices)
      .flatMap((each) => namesIn(each, tree))
      .flatMap((name) => tidy(name, tree) || []);
    for (const path of named) paths.add(path);
    if (named.length === 0) prose.push(line);
  }
  return { paths: [...paths], prose };
}

/** A path as a .gitignore pattern that can never be a negation. A bare name matches in any folder. */
export function patternFor(path: string): string {
  const literal = path.replace(/[[\]?]|^[!#]/g, "\\$&");
  return path.includes("/") && !path.startsWith("*") ? `/${literal}` : literal;
}

/** The .gitignore patterns that protect everything but `allowed`, which are such patterns too. */
export function everythingBut(allowed: readonly string[]): string[] {
  const lifted = allowed.flatMap((pattern) => {
    const bare = pattern.replace(/\/$/, "");
    const inside = `!${bare.includes("/") ? "" : "**/"}${bare}/**`;
    return pattern.endsWith("/") ? [inside] : [`!${pattern}`, inside];
  });
  // Git never looks inside an excluded folder, so all folders are let back in.
  return ["*", "!*/", ...lifted];
}

/** A line with `src/{a,b}.ts`, as a shell reads it: once for each choice. */
function withChoices(line: string): string[] {
  const [group, choices] =
    /(?<=[\w/.*-])\{([\w/.*, -]{1,100})\}|\{([\w/.*, -]{1,100})\}(?=[/.])/.exec(line)?.filter(Boolean) ?? [];
  if (!group || !choices?.includes(",")) return [line];
  return choices.split(",").map((choice) => line.replace(group, choice.trim()));
}

function namesIn(line: string, tree: Tree): string[] {
  // A quoted path may hold a dash or a bracket itself.
  const masked = line.replace(/`[^`]*`/g, (span) => "x".repeat(span.length));
  const note = masked.search(/\s(?:[—–#]|--?\s|\()|[—–]|:\s/);
  const head = note === -1 ? line : line.slice(0, note);
  const isPath = (word: string) => /[/\\*]|\.\w/.test(tidy(word, tree)) || tree.exists(tidy(word, tree));
  const quotedIn = (text: string) =>
    [...text.matchAll(/`([^`]+)`|\[[^[\]]*\]\(([^()\s]+)\)/g)].map(([, code, link]) => code ?? link ?? "");
  const quoted = quotedIn(head);
  if (quoted.length === 0) {
    const items = head.split(/[,;]/).map((item) => item.trim());
    const isWhole = (item: string) => tree.exists(tidy(item, tree)) || (!/\s/.test(item) && isPath(item));
    if (items.every(isWhole)) return items;
  }
  const loose = (quoted.length > 0 ? head : line)
    .replace(/`[^`]*`|\[[^[\]]*\]\([^()\s]+\)/g, " ")
    .split(/[\s,;|]+/)
    .map((word) => word.replace(/^\((.*)\)[.:]?$/, "$1"))
    .filter((word) => /[\p{L}\d]/u.test(word) && /[/\\]|\w\w\.\w|^[*]?\.\w/.test(word));
  return [...(quoted.length > 0 ? quoted : quotedIn(line)), ...loose];
}

function tidy(name: string, { root, exists }: Tree): string {
  if (!/^\.|^\/|\/\.\.?\//.test(name) && exists(name)) return name;
  const path = name
    .trim()
    .replace(/^(?:\*\*(?!\/)(.+)\*\*|["“'‘](.+)["”'’]|_([^_].*)_)[.:]?$/, "$1$2$3")
    .replace(/\\(?=[_*[\]])/g, "")
    .replaceAll("\\", "/")
    .replace(/(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?|(?<=[\w/])[.:])$/, "");
  // As a file is mentioned in Claude Code.
  if (path.startsWith("@") && !exists(path) && exists(path.slice(1))) return path.slice(1);
  const inside = path.startsWith(`${root}/`) ? path.slice(root.length) : path;
  return /^\.?\/?$/.test(inside) && inside ? "*" : inside.replace(/^\.?\//, "");
}
