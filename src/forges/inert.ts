import { ALL_FORGES } from "./index.js";

const BREAK = "\u200b";

/** Each pattern matches the text after which a break goes. */
const TRIGGERS = new RegExp(
  [
    // Mentions, but not mail addresses
    /(?<![a-z\d])@(?=[^\s\u200b])/,
    // References by number, which Azure DevOps links and then completes, and entities that could spell one
    /#(?=\d)|&(?=#x|commat;|num;)/,
    // A closing word, where something that could name an issue follows
    /(?<![a-z])(?:c(?=los)|f(?=ix)|r(?=esolv)|i(?=mplement))(?=[a-z]{2,11}[^a-z\n]{1,20}(?:issues?\W{1,20})?(?:https?:|\d|[\w./-]{1,200}(?:#|-\d)))/,
    // HTML, which could hide the receipt or forge cst's own comments
    /<(?=[a-z!/?])/,
    ...ALL_FORGES.flatMap(({ triggers }) => triggers),
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);

/**
 * Text that reads the same but makes a forge do nothing: close no issue, notify nobody, run no command.
 * Code blocks get no exception, as a squash commit and GitLab's closing pattern make none.
 */
export function inert(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .replace(TRIGGERS, `$&${BREAK}`);
}
