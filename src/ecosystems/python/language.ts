import { type Language, QUOTED, TRIPLE_QUOTED } from "../language.js";

const DOCTEST_SETTINGS = ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "Makefile"];
const DOCTEST = /^[ \t]*>>> .*(?:\n(?![ \t]*(?:>>>|"""|'''|```|\r?$)).*)*/gm;

export const pythonLanguage: Language = {
  files: /\.py$/,
  grammar: {
    wasm: "@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm",
    copyright: "2016 Max Brunsfeld",
    comments: ["comment"],
    literals: ["string"],
    definitions: ["function_definition", "class_definition"],
    attributes: ["decorator"],
  },
  tokens: [/#.*/, TRIPLE_QUOTED, QUOTED],
  declares: /^[ \t]*(?:(?:async\s+)?def(?=\s+test)|(?<group>class))\s+(?<name>[\p{L}\p{N}_]+)/dgmu,
  skips:
    /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip|exit)\(|@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\.skipTest\(|\bSkipTest\b|\b__test__\s*=/g,
  skipsFile:
    /^pytestmark\b[^=\n]*=\s*(?:\[[^\]]*)?[\w.]*(?:skip|xfail)|^(?:\w+\s*=\s*)?pytest\.importorskip|\ballow_module_level\b|^(?:\w+\.)?__test__\s*=|^del\s+[Tt]est/gm,
  assertions: /\bpytest\.(?:raises|warns|fail)\(/g,
  exits: /os\._exit|sys\.exit|SystemExit/,
  patches: () => [
    /\b(?:TestCase\.(?:assert\w+|fail\w*|run)|pytest\.(?:raises|approx|fail)|_pytest\.[\w.]+)\s*=(?!=)|\bsetattr\(\s*(?:(?:unittest\.)?TestCase|pytest)\s*,|\bpytest\.(?:skip|xfail|exit|importorskip)\b|\braise\s+(?:unittest\.)?SkipTest\b/g,
  ],
  doctests: {
    files: /\.(py|md|rst|txt)$/,
    areRun: (checks, read) =>
      [...checks, ...DOCTEST_SETTINGS.map(read)].some((text) => text?.includes("doctest")),
    // Anything added to an example changes its expected output, so each gets an end mark.
    examples: async (text) =>
      (text.match(DOCTEST) ?? []).map((example) => `${example.replace(/^[ \t]+|\r|("""|''')\s*$/gm, "")}\0`),
  },
};
