import { BLOCK_COMMENT, type Language, LINE_COMMENT, QUOTED } from "../language.js";

const BUILD_TAG = /^\/\/\s*(?:go:build|\+build)\b.*/gm;

export const goLanguage: Language = {
  files: /\.go$/,
  grammar: {
    wasm: "@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm",
    copyright: "2014 Max Brunsfeld",
    comments: ["comment"],
    literals: ["interpreted_string_literal", "raw_string_literal", "rune_literal"],
    definitions: ["function_declaration", "method_declaration"],
  },
  tokens: [BLOCK_COMMENT, LINE_COMMENT, QUOTED, /`[^`]*`/],
  declares: /^func\s+(?:\([^)]*\)\s*)?(?<name>(?:Test(?!Main\b)|Example|Fuzz)(?![a-z])\w*)\(/dgm,
  skips: /\b\w+(?:\.T\(\))?\.Skip(?:f|Now)?\(/g,
  buildConstraint(path, text) {
    if (!path.endsWith("_test.go")) return "";
    const tags = text.slice(0, text.search(/^package /m)).match(BUILD_TAG) ?? [];
    return (tags.find((tag) => tag.includes("go:build")) ?? tags.join(" ")).trim();
  },
  assertions: /\b(?:require\.[A-Z]\w*|t\.(?:(?:Error|Fatal|Fail)\w*|\w*[eE]qual))\(/g,
  exits: /os\.Exit|syscall\.Exit/,
};
