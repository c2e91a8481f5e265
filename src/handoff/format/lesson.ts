import { asParagraphs, clip } from "../../text/text.js";
import { type HandoffContent, handoffTitle } from "./read.js";

/** The commit type by the title's first word. Any other title describes a symptom, and so is a `fix`. */
const TYPES = {
  feat: /^(?:add|allow|build|create|implement|introduce|let|support) /i,
  refactor: /^(?:extract|move|refactor|rename|simplify|split) /i,
  docs: /^(?:describe|document) /i,
  chore: /^(?:bump|configure|set up|upgrade) /i,
};
/** Folders that say nothing about what a file is for. */
const PLAIN = ["src", "lib", "app", "packages", "pkg", "internal", "main"];

/** A conventional commit message for a finished handoff. `files` are what the fix changed, without tests. */
export function commitMessage(handoff: HandoffContent, files: readonly string[]): string {
  const area = areaOf(files);
  const title = handoffTitle(handoff).replace(/^fix(?:\(.*?\))?:?\s+|\.$/gi, "") || "finish the handoff";
  // A name such as CartBloc or API keeps its capital.
  const subject = title.replace(/^[A-Z](?=[a-z]*(?:\s|$))/, (letter) => letter.toLowerCase());
  const [type = "fix"] = Object.entries(TYPES).find(([, opening]) => opening.test(title)) ?? [];
  const head = clip(`${type}${area ? `(${area})` : ""}: ${subject}`, 72);
  return asParagraphs([head, clip(handoff.sections.rootCause, 1500)]);
}

/** What a finished handoff teaches, short enough to fit a prompt's budget for skills. */
export function lessonOf({ sections }: HandoffContent, title: string, fix: string): string {
  const parts = {
    Symptom: sections.bug === title ? "" : clip(sections.bug, 400),
    Cause: clip(sections.rootCause, 800),
    Fix: clip(fix, 500),
  };
  return Object.entries(parts)
    .flatMap(([label, text]) => (text ? `${label}: ${text}` : []))
    .join("\n\n");
}

/** The deepest folder that holds all the files, or the name of the only one. */
function areaOf(files: readonly string[]): string | undefined {
  const [first = [], ...rest] = files.map((file) => file.split("/"));
  const shared = first
    .slice(0, -1)
    .filter((_, depth) =>
      rest.every((other) => other.slice(0, depth + 1).join() === first.slice(0, depth + 1).join()),
    );
  return (
    shared.findLast((folder) => !PLAIN.includes(folder)) ??
    (rest.length === 0 ? first.at(-1)?.split(".")[0] : undefined)
  );
}
