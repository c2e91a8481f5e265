import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { orNothing } from "../../text/errors.js";
import { userPath } from "../paths.js";
import { configFiles } from "./files.js";
import type { Config } from "./schema.js";

/** Two writes closer than this may leave a file with the same times. */
const CLOCK_TICK_MS = 2000;

/**
 * `loadConfig` behind a cache, for `cst route`, `skills search` and `explore`. Loading the schemas would noticeably
 * slow such a short command, so it is done only after a config file has changed. With no config file this gives
 * undefined, and the caller uses its defaults. Anything that acts on the config calls `loadConfig` itself.
 */
export async function loadCachedConfig(root: string | undefined): Promise<Config | undefined> {
  const files = configFiles(root).flatMap(stampOf);
  if (files.length === 0) return undefined;
  const key = JSON.stringify([files, stampOf(fileURLToPath(import.meta.url))]);
  const path = userPath("cache", "config.json");
  // A cache that is absent or damaged is written anew below.
  const cached = orNothing(() => JSON.parse(readFileSync(path, "utf8")));
  if (cached?.key === key) return cached.config;
  const settled = files.every(({ ctimeMs }) => Date.now() - ctimeMs > CLOCK_TICK_MS);
  const [{ loadConfig }, { writeScratch }] = await Promise.all([import("./load.js"), import("../files.js")]);
  const config = loadConfig(root);
  // With a full or read-only disk, the next call is slower and just as right.
  if (settled) orNothing(() => writeScratch(path, JSON.stringify({ version: 1, key, config })));
  return config;
}

function stampOf(path: string): { path: string; size: number; ctimeMs: number }[] {
  const stats = orNothing(() => statSync(path));
  return stats ? [{ path, size: stats.size, ctimeMs: stats.ctimeMs }] : [];
}
