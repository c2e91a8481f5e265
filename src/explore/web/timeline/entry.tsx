import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { firstLine, plural } from "../../../text/text.js";
import { within } from "../../api/format.js";
import type { Item } from "../../api/timeline.js";
import { formatSpan } from "../../api/wording.js";
import type { Overview } from "../../session/overview.js";
import { ask, embedded } from "../client.js";
import { LinesChanged, When } from "../parts/layout.js";
import { entryLink } from "../route.js";
import { Markdown } from "./markdown.js";
import { Diff, Marked } from "./text.js";

interface Props {
  item: Item;
  session: Overview;
  thread: string;
  focused: boolean;
  expanded: boolean;
}

export function TimelineEntry({ item: preview, session, thread, focused, expanded }: Props) {
  const [whole, setWhole] = useState<Item>();
  const [failure, setFailure] = useState("");
  // If the tool's result came after its whole text was fetched, that copy is out of date and the preview is shown.
  const item = whole && Boolean(whole.result) === Boolean(preview.result) ? whole : preview;
  const { n, kind, name, body, diff, result, failed, imageCount } = item;
  const cut = [body, diff, result].reduce(
    (total, part) => total + (part ? part.length - part.text.length : 0),
    0,
  );
  const missing = [
    cut > 0 && plural(cut, "more character"),
    !item.images && imageCount > 0 && plural(imageCount, "image"),
  ]
    .filter(Boolean)
    .join(" and ");
  const load = () =>
    ask("item", { id: session.id, thread, n: String(n) }).then(setWhole, (error: Error) =>
      setFailure(error.message),
    );
  const rest = (
    <>
      {item.images?.map((image) => (
        <img key={image} src={image} alt="Attached to the conversation" />
      ))}
      {missing &&
        (embedded || item === whole ? (
          <p class="muted rest">{missing} left out</p>
        ) : (
          <button type="button" class="more" onClick={load}>
            {failure || `Show ${missing}`}
          </button>
        ))}
    </>
  );
  const link = (
    <a class="stamp" href={entryLink(session.id, thread, n)} title="Link to this entry">
      {item.at > 0 ? <When time={item.at} /> : "Link"}
    </a>
  );
  const marks = {
    id: `entry-${n}`,
    class: `entry ${kind}${failed ? " failed" : ""}${focused ? " focused" : ""}`,
  };

  if (kind === "compaction")
    return (
      <div {...marks} tabIndex={-1} data-row>
        {body.text}
      </div>
    );
  if (kind === "prompt" || kind === "reply" || kind === "thinking") {
    const speaker = {
      prompt: session.agents.some(({ id }) => id === thread) ? "Brief" : "User",
      reply: "Claude",
      thinking: "Thinking",
    }[kind];
    return (
      <article {...marks} tabIndex={-1} data-row>
        <header>
          <strong>{speaker}</strong>
          {item.rewound && <span class="badge">after a rewind</span>}
          {link}
        </header>
        {kind === "prompt" ? <Marked as="p" class="plain" text={body.text} /> : <Markdown text={body.text} />}
        {rest}
      </article>
    );
  }
  const subject = within(session.cwd, item.subject) || firstLine(body.text).slice(0, 200);
  const summary = (
    <>
      <strong>{name || kind}</strong>
      <Marked as="span" class="subject" text={subject} />
      {item.agent && <a href={entryLink(session.id, item.agent)}>Open subagent</a>}
      {failed ? <span class="badge failed">error</span> : item.change && <LinesChanged {...item.change} />}
      {item.durationMs !== undefined && item.durationMs >= 1000 && (
        <span class="muted wide-only">{formatSpan(item.durationMs)}</span>
      )}
    </>
  );
  const short = diff !== undefined && !failed && diff.text.split("\n").length <= 24 && diff.length < 2000;
  return (
    <Fold key={`${expanded} ${focused}`} {...marks} summary={summary} open={expanded || focused || short}>
      {body.text && <Marked as="pre" text={body.text} />}
      {diff && <Diff text={diff.text} />}
      {result?.text && (!diff || failed || focused) && <Marked as="pre" class="result" text={result.text} />}
      {kind === "tool" && !result && <p class="muted rest">No result yet</p>}
      {rest}
    </Fold>
  );
}

type FoldProps = Record<"id" | "class", string> & Record<"summary" | "children", ComponentChildren>;

/** Its content is built only once it is open. */
function Fold({ summary, open, children, ...marks }: FoldProps & { open: boolean }) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details {...marks} open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary data-row>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
