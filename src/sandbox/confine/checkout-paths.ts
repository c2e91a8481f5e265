// A check that follows a path into the user's checkout would test the code there, and pass whatever the work did.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join, relative } from "node:path";
import { gitDirOf } from "../../platform/find-root.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import { entriesOf } from "../../privacy/secrets/credential-files.js";

/** The rest of a path in a command or a list of options, up to where it ends. */
const REST_OF_PATH = /^(\/[^\s"'`:;,|&()<>*$]*)?(?=[\s"'`:;,|&()<>*$]|$)/;
/** Where a tool keeps what it fetched. The tree has `$PWD/.cargo` too, but with nothing in it except settings. */
const TOOL_STORE = /_HOME$|CACHE|^GOBIN$/i;
/** Under WSL these are Windows's folders, which are slow to list. */
const WINDOWS_DRIVE = /^\/mnt\/[a-z]\//;

interface Places {
  checkout: string;
  tree: string;
}

/**
 * A command and its environment, with each path into the checkout aimed at the tree: direnv's `PATH_add bin`,
 * `NODE_PATH`, `cd ~/shop && npm test`. A path that only the checkout has, such as an ignored tool, stays.
 */
export function aimedAtTree(command: string, env: NodeJS.ProcessEnv, places: Places) {
  // In a repository of dotfiles, every tool and setting of the user's lies in the checkout.
  if (places.checkout === places.tree || isInside(places.checkout, realTarget(homedir())))
    return { command, env };
  const variables = Object.entries(env).map(([name, value = ""]) => [name, inVariable(name, value, places)]);
  return { command: inText(command, places), env: Object.fromEntries(variables) as NodeJS.ProcessEnv };
}

/** The tree's own file or folder for one of the checkout's, if it has one. */
function counterpart(path: string, { checkout, tree }: Places): string | undefined {
  if (!isAbsolute(path) || !existsSync(path)) return undefined;
  // The first is for a link in the checkout that leads out of it, and the second for a link into it.
  const inCheckout = [path, realTarget(path)].find((each) => isInside(checkout, each));
  if (!inCheckout || isInside(join(checkout, ".git"), inCheckout)) return undefined;
  const own = join(tree, relative(checkout, inCheckout));
  return existsSync(own) ? own : undefined;
}

function inVariable(name: string, value: string, places: Places): string {
  if (name === "PATH") return searchPath(value, places);
  if (TOOL_STORE.test(name) && value !== places.checkout) return value;
  const parts = value.split(delimiter);
  return parts.map((part) => counterpart(part, places) ?? inText(part, places)).join(delimiter);
}

function inText(text: string, places: Places): string {
  const { checkout, tree } = places;
  const fromHome = ["~", "$HOME", "${HOME}"].map((home) => `${home}/${relative(homedir(), checkout)}`);
  const spellings = [checkout, ...fromHome];
  const escaped = (path: string) => path.replace(/[ ()&']/g, "\\$&");
  const replace = (whole: string, spelling: string) =>
    whole.replaceAll(spelling, (_, at: number) => {
      const rest = REST_OF_PATH.exec(whole.slice(at + spelling.length))?.[0];
      // A checkout at /app is no part of /srv/app, nor of ./app.
      const startsPath = !/[\w./~-]/.test(whole.charAt(at - 1));
      if (!startsPath || rest === undefined || !counterpart(checkout + rest, places)) return spelling;
      return spellings.includes(spelling) ? tree : escaped(tree);
    });
  return [...new Set([...spellings, ...spellings.map(escaped)])].reduce(replace, text);
}

/** The checkout's folder stays behind the tree's, since `bin/` may hold ignored tools beside tracked scripts. */
function searchPath(value: string, places: Places): string {
  const folders = value.split(delimiter).flatMap((folder, index) => {
    const own = counterpart(folder, places) ?? relinked(folder, index, places);
    return own ? [own, folder] : folder;
  });
  return folders.join(delimiter);
}

/** A folder with the tree's programs for those links in `folder` that lead into the checkout, as `npm link` makes. */
function relinked(folder: string, index: number, places: Places): string | undefined {
  const links = linksIntoCheckout(folder, places.checkout);
  if (links.length === 0) return undefined;
  const own = join(gitDirOf(places.tree), "cst-programs", String(index));
  rmSync(own, { recursive: true, force: true });
  mkdirSync(own, { recursive: true });
  for (const link of links) symlinkSync(counterpart(link, places) ?? link, join(own, basename(link)));
  return own;
}

/** Each folder is searched once, since /usr/bin alone has hundreds of links. */
const searched = new Map<string, string[]>();

function linksIntoCheckout(folder: string, checkout: string): string[] {
  if (!isAbsolute(folder) || WINDOWS_DRIVE.test(folder) || isInside(checkout, folder)) return [];
  const key = `${checkout}\0${folder}`;
  const links =
    searched.get(key) ??
    entriesOf(folder)
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => join(folder, name))
      .filter((link) => existsSync(link) && isInside(checkout, realTarget(link)));
  searched.set(key, links);
  return links;
}
