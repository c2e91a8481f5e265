import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";
import { packGrammars } from "./grammars.js";
import { writeLicences } from "./licences.js";
import { copyNativeLocks, nativeLock } from "./native-lock.js";

const syntax = {
  platform: "node",
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: "warning",
};

const shared = {
  ...syntax,
  bundle: true,
  metafile: true,
  // Some packages point "main" at a UMD file whose requires a bundler cannot follow.
  mainFields: ["module", "main"],
  // Its ES module declares a `require` of its own, which breaks once a chunk is converted to CommonJS.
  alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
  plugins: [nativeLock],
};

/**
 * The CLI, with a chunk for each command. esbuild splits only ES modules, but Node loads CommonJS several
 * times faster, so each chunk is converted afterwards.
 */
async function buildCli() {
  const { outputFiles, metafile } = await build({
    ...shared,
    format: "esm",
    entryPoints: { cli: "src/cli/main.ts" },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    splitting: true,
    write: false,
  });
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const url = 'const __moduleUrl=require("node:url").pathToFileURL(__filename).href;';
      const { code } = await transform(text, {
        ...syntax,
        format: "cjs",
        supported: { "dynamic-import": false },
        define: { "import.meta.url": "__moduleUrl" },
        banner: `"use strict";${text.includes("import.meta.url") ? url : ""}`,
      });
      // esbuild puts a second getter around each export, which slows every use of it in another chunk.
      const direct = 'module.exports=Object.defineProperty(stdin_exports,"__esModule",{value:true})';
      writeFileSync(path, code.replace(/module\.\s*exports=\s*__toCommonJS\d*\(\s*stdin_exports\)/, direct));
    }),
  );
  return { metafile };
}

/** A launcher names its code cache after everything that it may load. */
function buildLauncher(outfile, entry, digest) {
  return build({
    ...shared,
    entryPoints: ["src/cli/launch.ts"],
    outfile,
    format: "cjs",
    // Only userPath is bundled from paths.ts, and it does not use this.
    logOverride: { "empty-import-meta": "silent" },
    define: { ENTRY: JSON.stringify(entry), BUILD: JSON.stringify(digest) },
  });
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
copyNativeLocks();
const builds = await Promise.all([
  buildCli(),
  build({
    ...shared,
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    entryPoints: {
      "ledger-worker": "src/explore/ledger/worker.ts",
      "search-worker": "src/explore/search/worker.ts",
      relay: "hooks/relay.ts",
      gateway: "src/sandbox/network/gateway/main.ts",
    },
    outdir: "dist",
  }),
  // The explorer's page, which the server and every report inline.
  build({
    entryPoints: ["src/explore/web/main.tsx"],
    outdir: "dist/web",
    bundle: true,
    metafile: true,
    minify: true,
    target: ["chrome111", "firefox121", "safari16.4"],
    logLevel: "warning",
  }),
  // The guard starts once per tool call, and one CommonJS file loads fastest.
  build({
    ...shared,
    entryPoints: ["hooks/guard.ts"],
    outfile: "dist/guard-main.cjs",
    format: "cjs",
    supported: { "dynamic-import": false },
  }),
]);
const hash = createHash("sha256");
for (const name of readdirSync("dist").filter((name) => name.endsWith(".cjs")))
  hash.update(readFileSync(`dist/${name}`));
const digest = hash.digest("hex").slice(0, 16);
await Promise.all([
  buildLauncher("dist/launch.cjs", "./cli.cjs", digest),
  buildLauncher("dist/guard.cjs", "./guard-main.cjs", digest),
]);
writeLicences(
  builds.map(({ metafile }) => metafile),
  await packGrammars(),
);
