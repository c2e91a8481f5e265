import { readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { userPath } from "../paths.js";
import { configFiles } from "./files.js";
import type { Config } from "./schema.js";

/** Two writes closer than this may leave a file with the same times. */
const CLOCK_TICK_MS = 2000;

/**
 * For commands that must start fast and only report. The schemas are slow to load, so they never are with no
 * config file, and otherwise only after a file has changed. A run always uses `loadConfig`.
 */
export async function loadConfigIfPresent(root: string | undefined): Promise<Config | undefined> {
  const files = configFiles(root).flatMap(stampOf);
  if (files.length === 0) return undefined;
  const key = JSON.stringify([files, stampOf(fileURLToPath(import.meta.url))]);
  const path = userPath("cache", "config.json");
  try {
    const cached = JSON.parse(readFileSync(path, "utf8"));
    if (cached.key === key) return cached.config;
  } catch {
    // A cache that is absent or damaged is written anew below.
  }
  const settled = files.every(({ ctimeMs }) => Date.now() - ctimeMs > CLOCK_TICK_MS);
  const [{ loadConfig }, { writeScratch }] = await Promise.all([import("./load.js"), import("../files.js")]);
  const config = loadConfig(root);
  try {
    if (settled) writeScratch(path, JSON.stringify({ version: 1, key, config }));
  } catch {
    // With a full or read-only disk, the next call is slower and just as right.
  }
  return config;
}

function stampOf(path: string): { path: string; size: number; ctimeMs: number }[] {
  try {
    const { size, ctimeMs } = statSync(path);
    return [{ path, size, ctimeMs }];
  } catch {
    return [];
  }
}
