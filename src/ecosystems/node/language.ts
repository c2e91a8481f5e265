import { BLOCK_COMMENT, type Language, LINE_COMMENT, QUOTED } from "../language.js";

const TEMPLATE = /`(?:\\[\s\S]|[^`\\])*`/;
const REGEX = /\/(?<=(?:[(,=:!&|?]|=>|\breturn)\s?\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//;

/** An argument list, with brackets nested up to ten deep. */
const ARGUMENTS = String.raw`\((?:[^()]|`.repeat(10) + String.raw`\(\)` + String.raw`)*\)`.repeat(10);
const DECLARES = new RegExp(
  String.raw`(?<![\w$.])(?:(?:t|Deno|require\("_*"\))\.)?[xf]?(?:it|test|specify|(?<group>describe|suite|context|group))` +
    // Such as `.skip`, `.each<Row>(rows)`, or `.each` with a template.
    String.raw`(?:\.(?!step\b|use\b)\w+(?:<[^()]{1,200}?>)?(?:${ARGUMENTS}|"_*")??)*` +
    String.raw`(?<call>\()\s*(?<name>"_*")(?=\s*(?:,|\)(?<=todo\(\s*"_*"\s*\))))`,
  "dg",
);

const PATCHES =
  /\b(?:assert(?:\.strict)?\.(?:\w*[eE]qual|ok|throws|rejects|match|fail)|(?:globalThis|global)\.(?:expect|assert|test|it|describe)|process\.(?:exit|reallyExit))\s*=(?![=>])|\brequire\(\s*["'](?:node:)?assert(?:\/strict)?["']\s*\)[\w.]+\s*=(?![=>])|\bObject\.(?:assign|defineProperty)\(\s*assert\s*,|\bexpect\.extend\(\s*\{\s*(?:toBe|toEqual|toStrictEqual|toThrow|toMatch|toMatchObject|toContain|toBeCloseTo)\b/g;
const ASSERT_IMPORT =
  /(?<![\w$])(\w+)\s*(?:\}\s*)?(?:from|=\s*require\()\s*["'](?:node:)?assert(?:\/strict)?["']/g;

export const javascript = dialect(/\.[cm]?jsx?$/, "javascript", "2014 Max Brunsfeld");
export const typescript = dialect(/\.[cm]?ts$/, "typescript", "2017 Max Brunsfeld");
export const tsx = dialect(/\.[cm]?tsx$/, "tsx", "2017 Max Brunsfeld");

function dialect(files: RegExp, name: string, copyright: string): Language {
  return {
    files,
    grammar: {
      wasm: `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
      copyright,
      comments: ["comment", "hash_bang_line", "jsx_text"],
      literals: ["string", "template_string", "template_literal_type", "regex"],
      // A test is a call, which ends at its closing bracket.
      definitions: [],
    },
    tokens: [BLOCK_COMMENT, LINE_COMMENT, QUOTED, TEMPLATE, REGEX],
    declares: DECLARES,
    skips:
      /\b(?:it|test|describe|suite|context|specify|concurrent|serial|this|t|ctx)\.(?:skip|todo|skipIf|runIf|fails?|failing|fixme)\b|(?<=\b(?:x(?:it|test|describe|context|specify)))\(|(?<![\w.])(?:skip|pending)\((?=\)|")|\b(?:skip|todo|ignore|expectFailure)(?<=\b(?:it|test|describe|suite)\(\s*"_*"\s*,\s*\{[^{}]{0,80})\s*:(?!\s*false)/g,
    skipsFile: /\btest\.(?:skip|fixme)\(/g,
    focuses:
      /\b(?:it|test|describe|suite|context|specify|concurrent|serial)\.only\b|(?<![\w.])f(?:it|describe)\(\s*"|\bonly(?<=\b(?:it|test|describe|suite)\(\s*"_*"\s*,\s*\{[^{}]{0,80})\s*:\s*true|\bsolo\s*:\s*true/g,
    assertions: /\bt\.(?:is|not|ok|true|false|\w*[eE]qual|throws\w*)\(/g,
    exits: /process\.(?:exit|reallyExit)|process\[["'`][^\]\n]+\]|Deno\.exit/,
    errorHandlers: {
      telltale: /uncaughtException|unhandledRejection/,
      pattern: /\bprocess\.(?:on|once)\(\s*"_{17,18}"\s*,/g,
      probe: (status) => `() => process.exit(${status}),`,
    },
    patches: (text) => [PATCHES, ...aliasPatches(text)],
    inlineTests: { telltale: /import\.meta\.vitest/, opening: /\bif\s*\(\s*(import\.meta\.vitest)\s*\)/g },
  };
}

/** Assignments to node:assert under whatever other name the file imports it. */
function aliasPatches(text: string): RegExp[] {
  return [...text.matchAll(ASSERT_IMPORT)]
    .filter(([, name]) => name !== "assert")
    .map(
      ([, name]) =>
        new RegExp(
          String.raw`(?<![\w$.])${name}(?:\.\w+|\[[^\]\n]*\])+\s*=(?![=>])|\bObject\.(?:assign|defineProperty)\(\s*${name}\s*,`,
          "g",
        ),
    );
}
