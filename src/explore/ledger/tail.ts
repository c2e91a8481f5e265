import { LineSplitter } from "../../platform/lines.js";
import { readSpan } from "../../platform/read-span.js";
import { findTranscripts, identifyTranscript, transcriptRoots } from "./discover.js";

/** Gives a function that reads what the transcripts of some sessions, and of their subagents, have gained since. */
export function tailTranscripts(onLine: (line: string) => void): (sessions: string[]) => void {
  const tails = new Map<string, { offset: number; lines: LineSplitter }>();
  return (sessions) => {
    for (const { path, name, stats } of transcriptRoots().flatMap((root) => findTranscripts(root).files)) {
      const { kind, session } = identifyTranscript(name, undefined);
      if (kind === "side-calls" || !sessions.includes(session)) continue;
      const { offset, lines } = tails.get(path) ?? { offset: 0, lines: new LineSplitter(onLine) };
      const gained = readSpan(path, { offset, length: Math.max(0, stats.size - offset) });
      tails.set(path, { offset: offset + gained.length, lines });
      lines.push(gained);
    }
  };
}
