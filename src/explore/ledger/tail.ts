import { tailFile } from "../../platform/tail-file.js";
import { findTranscripts, identifyTranscript, transcriptRoots } from "./discover.js";

/** Gives a function that reads what the transcripts of some sessions, and of their subagents, have gained since. */
export function tailTranscripts(onLine: (line: string) => void): (sessions: string[]) => void {
  const tails = new Map<string, () => void>();
  return (sessions) => {
    for (const { path, name } of transcriptRoots().flatMap((root) => findTranscripts(root).files)) {
      const { kind, session } = identifyTranscript(name, undefined);
      if (kind === "side-calls" || !sessions.includes(session)) continue;
      if (!tails.has(path)) tails.set(path, tailFile(path, onLine));
      tails.get(path)?.();
    }
  };
}
