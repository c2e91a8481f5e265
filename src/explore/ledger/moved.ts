import { realPath } from "./discover.js";
import { History, type HistoryEntry, otherRoots } from "./history.js";

/**
 * The histories kept under paths that these Claude Code folders had before they were moved. Such a path is
 * gone or has become a link, and its history shares a transcript with a later one.
 */
export function historiesBeforeMoves(present: History[]): History[] {
  const orphans = new Set(
    otherRoots(present.map(({ root }) => root))
      .filter((root) => realPath(root) !== root)
      .map((root) => new History(root)),
  );
  if (orphans.size === 0) return [];
  for (const orphan of orphans) orphan.load(0);
  const identity = ({ name, firstTime }: HistoryEntry) => `${firstTime} ${name}`;
  // This grows as it is walked, for a folder that was moved more than once.
  const related = [...present];
  for (const { entries } of related) {
    const known = new Set(entries.map(identity));
    for (const orphan of orphans) {
      if (!orphan.entries.some((entry) => known.has(identity(entry)))) continue;
      orphans.delete(orphan);
      related.push(orphan);
    }
  }
  return related.slice(present.length);
}
