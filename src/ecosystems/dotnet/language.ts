import { BLOCK_COMMENT, type Language, LINE_COMMENT, QUOTED, TRIPLE_QUOTED } from "../language.js";

export const csharp: Language = {
  files: /\.cs$/,
  grammar: {
    wasm: "@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm",
    copyright: "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors",
    comments: ["comment"],
    literals: [
      "string_literal",
      "verbatim_string_literal",
      "raw_string_literal",
      "interpolated_string_expression",
      "character_literal",
    ],
    definitions: ["method_declaration", "class_declaration"],
  },
  tokens: [BLOCK_COMMENT, LINE_COMMENT, TRIPLE_QUOTED, QUOTED],
  declares:
    /\[(?:Fact|Theory|Test|TestMethod|TestCase)\b[^;]{0,600}?\b(?:void|Task)\s+(?<name>\w+)\s*\(|\b(?<group>class)\s+(?=\w)/dg,
  skips: /\[(?:Ignore|Explicit)\b|\bSkip\s*=|\bAssert\.(?:Ignore|Inconclusive|Skip)\(/g,
  exits: /Environment\.Exit/,
};
