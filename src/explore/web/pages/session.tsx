import { useEffect } from "preact/hooks";
import { plural } from "../../../text/text.js";
import { folderName, formatTokens } from "../../api/format.js";
import { caveatsOf, formatCost, formatSpan } from "../../api/wording.js";
import type { Query } from "../../server/api.js";
import type { Overview } from "../../session/overview.js";
import { useAnswer, usePolled } from "../client.js";
import { Badge, Heading, Loaded, Notes, Stats, When } from "../parts/layout.js";
import { RowLink } from "../parts/table.js";
import { ModelCard } from "../parts/tables.js";
import { linkTo, linkWith } from "../route.js";
import { Timeline } from "../timeline/timeline.js";
import { SessionOverview } from "./overview.js";

const PULSE_MS = 1000;

export function SessionPage({ query }: { query: Query }) {
  const pulse = usePolled("pulse", { id: query.id }, PULSE_MS);
  if (query.hit) return <GoToHit query={query} />;
  return <Loaded answer={pulse}>{(data) => <Session query={query} {...data} />}</Loaded>;
}

function GoToHit({ query }: { query: Query }) {
  const answer = useAnswer("locate", { id: query.id, hit: query.hit });
  useEffect(() => {
    if (answer.data) location.replace(linkWith({ ...answer.data, tab: "timeline", hit: undefined }));
  }, [answer.data]);
  return <Loaded answer={answer}>{() => null}</Loaded>;
}

function Session({ query, revision, live }: { query: Query; revision: string; live: boolean }) {
  const answer = useAnswer("session", { id: query.id }, revision);
  const onTimeline = query.tab === "timeline";
  return (
    <Loaded answer={answer} waiting="Reading the session…">
      {(session) => (
        <>
          <div>
            <Heading title={session.title}>{live && <Badge name="live" />}</Heading>
            <About session={session} />
          </div>
          {session.exists && (
            <nav class="tabs" aria-label="Views">
              <a
                href={linkTo("session", { id: session.id })}
                data-key="o"
                aria-current={onTimeline ? undefined : "page"}
              >
                Overview
              </a>
              <a
                href={linkWith({ tab: "timeline", ...(live && !onTimeline && { page: "last" }) })}
                data-key="v"
                aria-current={onTimeline ? "page" : undefined}
              >
                Timeline
              </a>
            </nav>
          )}
          {!session.exists ? (
            <ModelCard title="Cost by model" totals={session.totals} />
          ) : onTimeline ? (
            <Timeline session={session} query={query} />
          ) : (
            <>
              <Totals session={session} />
              <SessionOverview session={session} />
            </>
          )}
          <Notes lines={caveatsOf(session)} />
        </>
      )}
    </Loaded>
  );
}

function About({ session }: { session: Overview }) {
  const { project, branch, first, id, forkOf } = session;
  return (
    <p class="about">
      {project && (
        <RowLink href={linkTo("sessions", { project })} title={project} leaves>
          {folderName(project)}
        </RowLink>
      )}
      {branch && <span>{branch}</span>}
      <When time={first} />
      <span>{formatCost(session)}</span>
      {forkOf && (
        <RowLink href={linkTo("session", { id: forkOf })} leaves>
          fork of {forkOf.slice(0, 8)}
        </RowLink>
      )}
      <code class="wide-only">{id}</code>
    </p>
  );
}

function Totals({ session }: { session: Overview }) {
  const { context, files } = session;
  const count = (what: "edits" | "reads") => files.filter((file) => file[what] > 0).length.toLocaleString();
  return (
    <Stats
      items={[
        ["Cost", formatCost(session), plural(session.requests, "request")],
        ["Active time", formatSpan(session.activeMs), `of ${formatSpan(session.wallMs)} in all`],
        ["Tool calls", session.toolCalls.toLocaleString(), plural(session.toolErrors, "error")],
        ["Files changed", count("edits"), `${count("reads")} read`],
        ["Peak context", formatTokens(context.peak), plural(context.compactions.length, "compaction")],
      ]}
    />
  );
}
