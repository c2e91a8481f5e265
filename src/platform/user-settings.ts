import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { orNothing } from "../text/errors.js";

export function home(...parts: string[]): string {
  return join(homedir(), ...parts);
}

/** A path as a person writes it in a config file: absolute, from `~`, or relative to `base`. */
export function expandPath(path: string, base: string): string {
  return resolve(base, path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir));
}

/** The folder in which the platform keeps caches, data or config. */
export function platformFolder(kind: "cache" | "data" | "config", ...parts: string[]): string {
  const [variable, linux, mac] = {
    cache: [process.env.XDG_CACHE_HOME, ".cache", "Library/Caches"],
    data: [process.env.XDG_DATA_HOME, ".local/share", "Library"],
    config: [process.env.XDG_CONFIG_HOME, ".config", "Library/Application Support"],
  }[kind];
  return join(variable || home((process.platform === "darwin" ? mac : linux) ?? ""), ...parts);
}

/** The first group of each match of `pattern` in those of another tool's config files that can be read. */
export function settingsIn(files: (string | undefined)[], pattern: RegExp): string[] {
  // After one `sudo npm`, ~/.npmrc may belong to root.
  return files
    .flatMap((file) => (file && orNothing(() => [...readFileSync(file, "utf8").matchAll(pattern)])) || [])
    .flatMap((match) => match[1]?.trim() || []);
}

/** A `name = value` line in two, without the value's quotes. */
export function splitSetting(line: string): [name: string, value: string] {
  const [, name = "", , value = ""] = /^\s*(.*?)\s*=\s*(["']?)(.*?)\2\s*$/.exec(line) ?? [];
  return [name, value];
}

export function isShellName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}
