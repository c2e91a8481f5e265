import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { build } from "esbuild";
import glob from "fast-glob";

/** The best quality saves little more, and would take most of the build's time. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 24 };

/** Ships tree-sitter and each grammar that a language names, at a tenth of their size. Gives their notices. */
export async function packGrammars() {
  const { outputFiles } = await build({
    entryPoints: await glob("src/ecosystems/*/language.ts"),
    bundle: true,
    format: "esm",
    outdir: "unused",
    write: false,
  });
  const modules = await Promise.all(
    outputFiles.map(({ text }) => import(`data:text/javascript,${encodeURIComponent(text)}`)),
  );
  const grammars = [...new Set(modules.flatMap(Object.values).flatMap(({ grammar }) => grammar ?? []))];
  mkdirSync("dist/grammars");
  for (const wasm of ["web-tree-sitter/web-tree-sitter.wasm", ...grammars.map(({ wasm }) => wasm)])
    writeFileSync(
      `dist/grammars/${basename(wasm)}.br`,
      brotliCompressSync(readFileSync(`node_modules/${wasm}`), { params }),
    );
  const mit = readFileSync("node_modules/web-tree-sitter/LICENSE", "utf8").trim();
  return grammars.map(({ wasm, copyright }) => ({
    title: `${basename(wasm, ".wasm")} (MIT)`,
    text: mit.replace(/^Copyright.*/m, `Copyright (c) ${copyright}`),
  }));
}
