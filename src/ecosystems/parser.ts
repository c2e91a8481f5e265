import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { Language as CompiledGrammar, type Node, Parser } from "web-tree-sitter";
import { packagePath } from "../platform/paths.js";
import type { Grammar } from "./language.js";

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** Parses `text`. The tree lives in WebAssembly's memory, so no node may be kept after `use` returns. */
export async function withSyntaxTree<T>(grammar: Grammar, text: string, use: (root: Node) => T): Promise<T> {
  const parser = parsers.get(grammar.wasm) ?? loadParser(grammar);
  parsers.set(grammar.wasm, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`${grammar.wasm} gave no syntax tree`);
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}

async function loadParser({ wasm }: Grammar): Promise<Parser> {
  runtime ??= Parser.init({ wasmBinary: unpack("web-tree-sitter.wasm") });
  await runtime;
  return new Parser().setLanguage(await CompiledGrammar.load(unpack(wasm)));
}

function unpack(wasm: string): Buffer {
  return brotliDecompressSync(readFileSync(packagePath("dist", "grammars", `${basename(wasm)}.br`)));
}
