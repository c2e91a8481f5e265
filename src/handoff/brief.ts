import { redactSecrets } from "../privacy/secrets/redact.js";
import { sections } from "../text/markdown.js";
import { clip } from "../text/text.js";
import { parentOf, SECTION_NAMES, SECTIONS, type Section } from "./format/outline.js";
import type { HandoffContent } from "./format/read.js";

type Topic = Section | "others";

/** What `save` locks: all that says what is to be done, and where. */
export const LOCKED_TOPICS: Topic[] = [
  "bug",
  "expected",
  "others",
  "rootCause",
  ...group("scope"),
  "constraints",
];
/** What has been tried and learned since. */
export const PROGRESS_TOPICS: Topic[] = [...group("progress"), "notes"];

/** A section, with those under it. */
function group(parent: Section): Section[] {
  return SECTION_NAMES.filter((section) => section === parent || parentOf(section) === parent);
}

/** Sections for a prompt, without the empty ones, rules, placeholders and keys. */
export function brief(handoff: HandoffContent, topics: Topic[], mostEach = Number.POSITIVE_INFINITY): string {
  const tidy = (text: string) => clip(redactSecrets(text), mostEach);
  return topics
    .map((topic) =>
      topic === "others"
        ? tidy(handoff.others)
        : sections({ [SECTIONS[topic].title]: tidy(handoff.sections[topic]) }, 2),
    )
    .filter(Boolean)
    .join("\n\n");
}
