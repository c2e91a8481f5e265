import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { userPath } from "../platform/paths.js";

// Loads the bundle's chunks with V8's code cache, which nearly halves a command's start-up. Node 20 has no
// cache of its own.

/** The chunk to start with, set by the build. */
declare const ENTRY: string;
/** A digest of the bundle, set by the build. V8 itself would take a cache for any source of the same length. */
declare const BUILD: string;

const UNUSED_AFTER_MS = 7 * 24 * 60 * 60 * 1000;
const ALL_CACHES = process.env.CST_CODE_CACHE || userPath("cache", "code");
const CACHE = join(ALL_CACHES, `${BUILD}-${process.versions.v8}-${process.arch}`);
const chunks = new Map<string, { exports: unknown }>();
const uncached = new Map<string, Script>();

function load(name: string): unknown {
  if (!name.startsWith("./") || !name.endsWith(".cjs")) return require(name);
  const loaded = chunks.get(name);
  if (loaded) return loaded.exports;
  const chunk = { exports: {} };
  chunks.set(name, chunk);
  const [filename, cache] = [join(__dirname, name), join(CACHE, name)];
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData: readCache(cache) });
  if (script.cachedDataRejected !== false) uncached.set(cache, script);
  script.runInThisContext()(chunk.exports, load, chunk, filename, __dirname);
  return chunk.exports;
}

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

// At the end, so that the cache holds the functions that a command really calls.
process.on("exit", () => {
  if (uncached.size === 0) return;
  try {
    if (mkdirSync(CACHE, { recursive: true, mode: 0o700 })) removeOldCaches();
    accessSync(CACHE, constants.W_OK);
    for (const [path, script] of uncached) {
      writeFileSync(`${path}.${process.pid}`, script.createCachedData(), { flush: true });
      renameSync(`${path}.${process.pid}`, path);
    }
  } catch {
    // With a read-only or full home folder, cst only starts more slowly.
  }
});

/** Each upgrade of cst or of Node leaves one. A recent one stays, as the user may switch between two. */
function removeOldCaches(): void {
  for (const name of readdirSync(ALL_CACHES).filter((name) => /^[\da-f]{16}-\d.*-node/.test(name))) {
    const path = join(ALL_CACHES, name);
    if (Date.now() - statSync(path).mtimeMs > UNUSED_AFTER_MS) rmSync(path, { recursive: true });
  }
}

load(ENTRY);
