import { BLOCK_COMMENT, type Language, LINE_COMMENT } from "../language.js";

export const rustLanguage: Language = {
  files: /\.rs$/,
  grammar: {
    wasm: "@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm",
    copyright: "2017 Maxim Sokolov",
    comments: ["line_comment", "block_comment"],
    literals: ["string_literal", "raw_string_literal", "char_literal"],
    definitions: ["function_item"],
    attributes: ["attribute_item"],
  },
  tokens: [
    BLOCK_COMMENT,
    LINE_COMMENT,
    /r(#*)"(?<!\w{2}r#*")[\s\S]*?"\1/,
    /"(?:\\[\s\S]|[^"\\])*"/,
    /'(?:\\.[^'\n]*|[^'\\])'/,
  ],
  declares:
    /#\[(?:\w+::)?(?:test|rstest|test_case)\b[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub\s+)?(?:async\s+)?fn\s+(?<name>\w+)/dg,
  skips: /#\[(?:ignore|should_panic|cfg_attr\([^\]]*\bignore|cfg\((?!test\)))/g,
  skipsFile: /#!\[cfg\(/g,
  exits: /process::exit/,
  patches: () => [/\bmacro_rules!\s*assert(?:_eq|_ne)?\b/g],
  inlineTests: {
    telltale: /#\[(?:cfg\((?:all\()?|\w+::)?test\b/,
    opening:
      /(?:#\[[^\]]*\]\s*){0,8}#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub(?:\([^)]*\))?\s+)?(?:async\s+)?((?:mod|fn|use|impl|const|static|struct|enum|trait|extern)\b[^{;(]*)/g,
  },
  doctests: {
    files: /\.rs$/,
    areRun: () => true,
    async examples(text, comments) {
      if (!text.includes("```")) return [];
      const docs = (await comments())
        .filter((comment) => /^\/\/[/!]/.test(comment))
        .map((line) => line.slice(3).trim());
      return [...docs.join("\n").matchAll(/^```(.*)\n([\s\S]*?)^```/gm)]
        .filter(([, info = ""]) => /^(rust|should_panic|compile_fail|edition\d+|[, ])*$/.test(info))
        .map(([, info = "", code]) => `${info.replace(/rust,?/, "")}\n${code}`);
    },
  },
};
