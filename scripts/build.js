import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";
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
      writeFileSync(path, code);
    }),
  );
  return { metafile };
}

function buildLauncher(outfile, entry) {
  return build({
    ...shared,
    entryPoints: ["src/cli/launch.ts"],
    outfile,
    format: "cjs",
    define: { ENTRY: JSON.stringify(entry) },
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
  buildLauncher("dist/launch.cjs", "./cli.cjs"),
  buildLauncher("dist/guard.cjs", "./guard-main.cjs"),
]);
writeLicences(builds.map(({ metafile }) => metafile));
