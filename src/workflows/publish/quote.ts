import type { Comment } from "../../forges/forge.js";
import { clip, oneLine, plural, someOf } from "../../text/text.js";

/** A block quote. Nothing inside can end it, so other people's text cannot pass for a heading of ours. */
export function quoted(text: string): string {
  return text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split(/\r\n|[\r\n\u2028\u2029]/)
    .map((line) => (line ? `> ${line}` : ">"))
    .join("\n");
}

export function quotedComment({ author, at, text }: Comment, limit: number): string {
  return `${oneLine(author)}${at ? `, ${at.slice(0, 10)}` : ""}:\n${quoted(clip(text, limit))}`;
}

/** Tells the user of the comments that `quotedComment` cuts at this limit. */
export function cutWarning(comments: readonly Comment[], limit: number): string[] {
  const authors = comments.filter(({ text }) => text.length > limit).map(({ author }) => oneLine(author));
  if (authors.length === 0) return [];
  return [
    `Cut ${plural(authors.length, "comment")} by ${someOf([...new Set(authors)])} at ${limit} characters.`,
  ];
}

/** The leading blocks that fit in `limit` characters. */
export function blocksThatFit(blocks: readonly string[], limit: number): string[] {
  let size = 0;
  return blocks.filter((block) => {
    size += block.length + 2;
    return size <= limit;
  });
}
