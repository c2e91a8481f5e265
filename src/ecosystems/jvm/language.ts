import type { FindSpans } from "../../text/splice.js";
import {
  BLOCK_COMMENT,
  findTokens,
  itemsIn,
  type Language,
  LINE_COMMENT,
  QUOTED,
  TRIPLE_QUOTED,
  withoutTokens,
} from "../language.js";

export const java: Language = {
  files: /\.java$/,
  grammar: {
    wasm: "@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm",
    copyright: "2017 Ayman Nadeem",
    comments: ["line_comment", "block_comment"],
    literals: ["string_literal", "character_literal"],
    definitions: ["method_declaration", "class_declaration"],
  },
  tokens: [BLOCK_COMMENT, LINE_COMMENT, TRIPLE_QUOTED, QUOTED],
  declares:
    /@(?:Parameterized|Repeated)?Test\b[^;]{0,600}?\b(?:void|fun)\s+(?<name>\w+|`[^`\n]+`)\s*\(|\b(?<group>class)\s+(?=\w)/dg,
  skips: /@(?:Disabled\w*|Ignore|Enabled\w+)\b|\benabled\s*=\s*false|\bassume(?:True|False|That)\(/g,
  exits: /System\.exit/,
};

export const kotlinAndGroovy: Language = { ...java, files: /\.(kt|groovy)$/, grammar: undefined };

/** The `dependencies` blocks of a Gradle build file. */
export const gradleDependencies: FindSpans = (text) =>
  itemsIn(withoutTokens(text, findTokens(text, kotlinAndGroovy)), /^(dependencies)\s*(?=\{)/gm);
