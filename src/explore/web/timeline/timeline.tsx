import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { clip } from "../../../text/text.js";
import { MAIN, PAGE_SIZE } from "../../api/timeline.js";
import type { Query } from "../../server/api.js";
import type { Overview } from "../../session/overview.js";
import { embedded, useAnswer } from "../client.js";
import { ContextChart } from "../parts/context-chart.js";
import { Choice, Pager, Picker, SearchBox } from "../parts/controls.js";
import { Card, Loaded } from "../parts/layout.js";
import { linkWith } from "../route.js";
import { TimelineEntry } from "./entry.js";
import { Sought } from "./text.js";

const FILTERS = {
  all: "All",
  prompts: "Prompts",
  replies: "Replies",
  tools: "Tools",
  edits: "Edits",
  errors: "Errors",
};
/** While following a session, the page scrolls to new entries only if the reader is this close to the end. */
const NEAR_END_PX = 200;

export function Timeline({ session, query }: { session: Overview; query: Query }) {
  const { expand, mark, ...question } = query;
  const answer = useAnswer("timeline", { ...question, id: session.id }, session);
  const { data, pending } = answer;
  const following = query.page === "last";
  useScroll(pending ? undefined : data, following);
  const button = (title: string, on: boolean, link: string, shortcut?: string) => (
    <button type="button" aria-pressed={on} data-key={shortcut} onClick={() => location.assign(link)}>
      {title}
    </button>
  );
  const toggle = (title: string, name: string, shortcut?: string) =>
    button(title, Boolean(query[name]), linkWith({ [name]: query[name] ? undefined : 1 }), shortcut);
  const follow = following ? { page: undefined, at: data?.items.at(-1)?.n } : { page: "last", at: undefined };
  const threads = session.agents.map(({ id, depth, type, description }): [string, string] => [
    id,
    `${"· ".repeat(depth + 1)}${type}: ${clip(description, 60)}`,
  ]);
  return (
    <>
      <Card title="Context size" note="Click to go to a request">
        <ContextChart key={query.thread} session={session} thread={query.thread} height={96} />
      </Card>
      <div class="toolbar">
        {threads.length > 0 && (
          <Picker
            label="Conversation"
            name="thread"
            value={data?.thread ?? MAIN}
            options={[[MAIN, "Main thread"], ...threads]}
          />
        )}
        <Choice name="show" value={query.show ?? "all"} options={FILTERS} />
        <SearchBox label="Find in this conversation" value={query.q} />
        {toggle("Thinking", "thinking", "t")}
        {toggle("System", "system")}
        {toggle("Expand", "expand", "e")}
        {!embedded && button("Follow", following, linkWith(follow), "f")}
      </div>
      <Loaded answer={answer} waiting="Reading the session…">
        {({ items, thread, focus, start, total }) => (
          <Sought.Provider value={query.q ?? mark ?? ""}>
            {start > 0 && <Pager start={start} count={items.length} total={total} size={PAGE_SIZE} />}
            <div class="timeline">
              {items.length === 0 && <p class="empty">Nothing matches</p>}
              {items.map((item) => (
                <TimelineEntry
                  key={`${thread}.${item.n}`}
                  item={item}
                  session={session}
                  thread={thread}
                  focused={item.n === focus}
                  expanded={Boolean(expand)}
                />
              ))}
            </div>
            <Pager start={start} count={items.length} total={total} size={PAGE_SIZE} />
          </Sought.Provider>
        )}
      </Loaded>
    </>
  );
}

/** Brings a linked entry into view once, and keeps the end in view while following. */
function useScroll(page: { thread: string; focus?: number } | undefined, following: boolean): void {
  const atEnd = useRef(true);
  useEffect(() => {
    atEnd.current = true;
    const note = () => {
      atEnd.current = document.documentElement.scrollHeight - scrollY - innerHeight < NEAR_END_PX;
    };
    addEventListener("scroll", note);
    return () => removeEventListener("scroll", note);
  }, [following]);
  useLayoutEffect(() => {
    if (page && following && atEnd.current) scrollTo(0, document.documentElement.scrollHeight);
  }, [page, following]);
  useLayoutEffect(() => {
    document.getElementById(`entry-${page?.focus}`)?.scrollIntoView({ block: "start" });
  }, [page?.thread, page?.focus]);
}
