import { asLines, asParagraphs } from "../../text/text.js";
import { linesOf, outline, RULE, SECTIONS } from "./outline.js";
import { FIELDS, PLACEHOLDER, statusLine, withoutBullet } from "./read.js";

const FIELD_LINE = new RegExp(`^> ?(?:Session started|${Object.values(FIELDS).join("|")}):`, "i");

/**
 * What was written into a handoff since `before`, under the titles of its sections. A formatter's changes,
 * the status and Pending Issues do not count.
 */
export function addedLines(before: string, after: string): string {
  const unseen = new Map<string, number>();
  for (const { text } of linesOf(before)) unseen.set(keyOf(text), (unseen.get(keyOf(text)) ?? 0) + 1);
  const parts = new Map(outline(after).map((part) => [part.heading.start, part]));
  const added = new Map<string, string[]>();
  let title = "";
  let statusAt: number | undefined;
  for (const { text: whole, start, fenced } of linesOf(after)) {
    const part = parts.get(start);
    if (part) title = SECTIONS[part.section].title;
    if (part?.section === "status") statusAt = statusLine(part)?.start;
    // Below the last heading, a plain line is a note that was simply added at the end.
    const isIssue = title === SECTIONS.pending.title && /^\s*[-*+] \[.?\]/.test(whole);
    const text = part ? whole.slice(part.from - start) : whole;
    const isFrame = !fenced && [RULE, PLACEHOLDER, FIELD_LINE].some((pattern) => pattern.test(text));
    if (!text.trim() || isFrame || isIssue || (part ? part.from : start) === statusAt) continue;
    const count = unseen.get(keyOf(text)) ?? 0;
    if (count > 0) unseen.set(keyOf(text), count - 1);
    else {
      const under = title === SECTIONS.pending.title || title === SECTIONS.status.title ? "" : title;
      if (!added.has(under)) added.set(under, []);
      added.get(under)?.push(text);
    }
  }
  return asParagraphs([...added].map(([under, lines]) => asLines([under && `${under}:`, ...lines])));
}

function keyOf(line: string): string {
  return withoutBullet(line).replace(/[\s*_\\]/g, "");
}
