import { plural } from "../../../text/text.js";
import { folderName } from "../../api/format.js";
import type { Query } from "../../server/api.js";
import { useAnswer, usePolled } from "../client.js";
import { Choice, Pager, ProjectPicker, SearchBox } from "../parts/controls.js";
import { Card, Heading, Loaded, Notes, When } from "../parts/layout.js";
import { SessionTable } from "../parts/tables.js";
import { linkTo, linkWith } from "../route.js";

const REFRESH_MS = 10_000;

export function SessionsPage({ query }: { query: Query }) {
  const answer = usePolled("sessions", query, REFRESH_MS);
  const searching = Boolean(query.q?.trim());
  return (
    <>
      <Heading title="Sessions">
        <SearchBox label="Search titles and conversations" value={query.q} />
        <ProjectPicker value={query.project} />
        <Choice
          name="sort"
          value={query.sort ?? "recent"}
          options={{ recent: "Recent", cost: "Costliest" }}
        />
      </Heading>
      <Loaded answer={answer}>
        {({ rows, start, total, pageSize }) =>
          (total > 0 || !searching) && (
            <>
              <Card title={searching ? "In titles" : undefined} note={plural(total, "session")}>
                <SessionTable rows={rows} empty="No sessions yet" />
              </Card>
              <Pager start={start} count={rows.length} total={total} size={pageSize} />
            </>
          )
        }
      </Loaded>
      {searching && <Hits query={query} />}
    </>
  );
}

function Hits({ query }: { query: Query }) {
  const answer = useAnswer("search", { ...query, page: undefined });
  return (
    <Loaded answer={answer} waiting="Searching conversations…">
      {({ found, more, warnings }) => (
        <>
          <Card title="In conversations" note={plural(found.length, "session") + (more ? " so far" : "")}>
            {found.length === 0 && <p class="empty">No conversation holds this text</p>}
            {found.map(({ session, matches, hits }) => (
              <article key={session.id} class="found">
                <header>
                  <a class="title" href={linkTo("session", { id: session.id })}>
                    {session.title}
                  </a>
                  <span class="muted">
                    {folderName(session.project)} · <When time={session.last} /> ·{" "}
                    <a href={linkTo("session", { id: session.id, tab: "timeline", q: query.q })}>
                      {plural(matches, "match", "matches")}
                    </a>
                  </span>
                </header>
                {hits.map(({ anchor, kind, tool, before, match, after }) => (
                  <a
                    key={anchor}
                    class="hit"
                    href={linkTo("session", { id: session.id, hit: anchor, mark: match })}
                    data-row
                  >
                    <span class="muted">{tool ?? kind}</span>
                    <span>
                      {before}
                      <mark>{match}</mark>
                      {after}
                    </span>
                  </a>
                ))}
              </article>
            ))}
            {more && (
              <a class="more" href={linkWith({ limit: found.length * 3 })}>
                Search further
              </a>
            )}
          </Card>
          <Notes lines={warnings} />
        </>
      )}
    </Loaded>
  );
}
