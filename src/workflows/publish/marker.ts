import { MARKER } from "../../forges/forge.js";
import { siteKey } from "../../forges/sites.js";
import type { Ticket } from "../../forges/ticket.js";
import { digest } from "../../platform/digest.js";

/** cst's part of a description lies between two comments; what people write around it stays. */
export const END = "<!-- /cst -->";
const OURS = new RegExp(`${MARKER.source}.*?${END}`, "s");

/** The opening comment, by which a later run finds the pull request for the same work and target. */
export function beginning({ ticket, task }: { ticket?: Ticket; task: string }, target: string): string {
  const work = ticket ? `${siteKey(ticket)}/${ticket.path.toLowerCase()}#${ticket.number}` : task;
  return `<!-- cst ${digest(`${target}\n${work}`, 16)} -->`;
}

/** What stands before and after cst's part. Where there is no such part, it goes first. */
export function surroundings(description: string): [before: string, after: string] {
  const ours = OURS.exec(description);
  if (ours) return [description.slice(0, ours.index), description.slice(ours.index + ours[0].length)];
  return ["", description.trim() ? `\n\n${description}` : ""];
}
