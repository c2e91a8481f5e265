import { createContext, h } from "preact";
import { useContext } from "preact/hooks";
import { literally } from "../../../text/text.js";

/** The text that was searched for. */
export const Sought = createContext("");

const MOST_MARKS = 500;
const MOST_DIFF_LINES = 5000;

/** Text with what was searched for marked, in an element of the kind `as`, if any. */
export function Marked({ text, as, ...attributes }: { text: string; as?: string; class?: string }) {
  const sought = useContext(Sought);
  const pieces = sought ? text.split(new RegExp(`(${literally(sought)})`, "i")) : [text];
  const marked = pieces
    .slice(0, 2 * MOST_MARKS)
    .map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece));
  const content = [marked, pieces.slice(2 * MOST_MARKS).join("")];
  return as ? h(as, attributes, content) : content;
}

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

export function Diff({ text }: { text: string }) {
  const lines = text.replace(/^@@\n/, "").split("\n");
  return (
    <pre class="diff">
      {lines.slice(0, MOST_DIFF_LINES).map((line, index) => (
        <Marked key={index} as="span" class={LINE_CLASSES[line.charAt(0)]} text={`${line}\n`} />
      ))}
      {lines.length > MOST_DIFF_LINES && <span>{lines.slice(MOST_DIFF_LINES).join("\n")}</span>}
    </pre>
  );
}
