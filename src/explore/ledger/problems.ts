import { plural, someOf } from "../../text/text.js";
import type { TranscriptFolder } from "./source.js";

export type Problems = ReturnType<typeof problemsOf>;

/** What was skipped. `describeProblems` puts it into words. */
export function problemsOf(sources: TranscriptFolder[], unsaved: string[]) {
  const live = sources.flatMap((source) => [...source.live]);
  const sum = (count: (pair: (typeof live)[number]) => number | boolean) =>
    live.reduce((total, pair) => total + Number(count(pair)), 0);
  return {
    malformedLines: sum(([entry]) => entry.malformed),
    cutOffLines: sum(([entry]) => entry.cutOff),
    unknownRecords: sum(([entry]) => entry.unknown),
    unknownTypes: [...new Set(live.flatMap(([entry]) => entry.unknownTypes))].sort(),
    emptyFiles: sum(([, file]) => file.stats.size === 0),
    /** The files that have malformed or cut-off lines. */
    damagedFiles: live
      .filter(([entry]) => entry.malformed > 0 || entry.cutOff)
      .map(([, file]) => file.path)
      .sort(),
    unreadable: sources.flatMap((source) => source.unreadable),
    /** Sentences about history that could not be read or saved. */
    history: [...sources.flatMap((source) => source.history.warnings()), ...unsaved],
  };
}

/** One sentence for each kind of trouble; none when all was well. */
export function describeProblems(problems: Problems): string[] {
  const { malformedLines, cutOffLines, unknownRecords, emptyFiles, damagedFiles, unreadable } = problems;
  const counted = (count: number, noun: string, detail = "") =>
    count > 0 ? [plural(count, noun) + detail] : [];
  const lines = [...counted(malformedLines, "malformed line"), ...counted(cutOffLines, "cut-off line")];
  const reasons = unreadable.map(({ reason }) => reason);
  const skipped = [
    ...(lines.length > 0 ? [`${lines.join(" and ")} (in ${someOf(damagedFiles, 1)})`] : []),
    ...counted(unknownRecords, "unknown record", ` (${someOf(problems.unknownTypes, 3)})`),
    ...counted(emptyFiles, "empty file"),
    ...counted(reasons.length, "unreadable file", ` (${someOf(reasons, 2)})`),
  ];
  return [...(skipped.length > 0 ? [`Skipped ${skipped.join(", ")}.`] : []), ...problems.history];
}
