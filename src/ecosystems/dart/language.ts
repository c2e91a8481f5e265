import { BLOCK_COMMENT, type Language, LINE_COMMENT, QUOTED, TRIPLE_QUOTED } from "../language.js";

export const dartLanguage: Language = {
  files: /\.dart$/,
  grammar: undefined,
  tokens: [BLOCK_COMMENT, LINE_COMMENT, TRIPLE_QUOTED, QUOTED],
  declares:
    /(?<![\w$.])(?:test|testWidgets|it|(?<group>group|describe))(?<call>\()\s*(?<name>"_*")(?=\s*,)/dg,
  skips: /(?<![\w.])markTestSkipped\(|\bskip(?<=(?:;\s*\}|\(\s*"_*")\s*,\s*skip)\s*:/g,
  skipsFile: /@Skip\b/g,
  focuses: /\bsolo\s*:\s*true/g,
  exits: /io\.exit/,
};
