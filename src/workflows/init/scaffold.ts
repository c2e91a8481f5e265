import { readGuidance } from "../../engine/plan/guidance.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { bullets, sections } from "../../text/markdown.js";
import { literally, someOf } from "../../text/text.js";
import { notePaths, plainWords, withoutRepeats } from "./notes.js";
import { type Fact, survey } from "./survey.js";

/** About 1,500 tokens. Every request of every run carries the scaffold. */
export const SCAFFOLD_BYTES = 6000;
const FACT_BYTES = 2500;
const POINTER_BYTES = 600;
const TITLE = "# About this project";
export const EMPTY_SCAFFOLD = `${TITLE}\n`;

/** The text of .cst/scaffold.md, less what CLAUDE.md says. `leftOut` are notes too long to include. */
export async function renderScaffold(root: string, checks: readonly string[]) {
  const guidance = readGuidance(root)
    .map(({ text }) => text)
    .join("\n");
  const facts = await survey(root, checks);
  let room = FACT_BYTES;
  const fits = ({ text }: Fact) => {
    const bytes = Buffer.byteLength(text) + 3;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  };
  const lines = (all: Fact[]) =>
    all.filter((fact) => !mentions(guidance, fact.subject) && fits(fact)).map(({ text }) => text);
  const lists = Object.entries(facts).map(([title, all]) => [title, bullets(lines(all))]);
  const head = sections(Object.fromEntries(lists), 2);

  room = SCAFFOLD_BYTES - POINTER_BYTES - Buffer.byteLength(head) - `${TITLE}\n\n\n\n## Notes\n\n\n`.length;
  let known = plainWords(guidance);
  const notes: string[] = [];
  const leftOut: string[] = [];
  for (const path of notePaths(root)) {
    const text = redactSecrets(withoutRepeats(root, path, known));
    if (!text) continue;
    // Half a note could say the opposite of the whole.
    if (Buffer.byteLength(text) + 2 > room) leftOut.push(path);
    else {
      notes.push(text);
      known += plainWords(text);
      room -= Buffer.byteLength(text) + 2;
    }
  }
  if (leftOut.length > 0) notes.push(pointer(leftOut));
  const parts = [TITLE, head, sections({ Notes: notes.join("\n\n") }, 2)];
  return { text: `${parts.filter(Boolean).join("\n\n")}\n`, leftOut };
}

/** Case counts for a short name, which may also be a common word: Go, C. */
function mentions(text: string, subject: string): boolean {
  const before = /^\w/.test(subject) ? "(?<![\\w/])" : "";
  const after = /\w$/.test(subject) ? "(?![\\w+#:])" : "";
  return new RegExp(before + literally(subject) + after, subject.length > 5 ? "i" : "").test(text);
}

function pointer(paths: readonly string[]): string {
  const line = (count: number) => `Read these when they bear on your work: ${someOf(paths, count)}`;
  const fitting = [10, 5, 1].map(line).find((text) => Buffer.byteLength(text) <= POINTER_BYTES);
  return fitting ?? "More notes are in .cst/knowledge/.";
}
