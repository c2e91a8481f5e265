import type { ComponentChildren } from "preact";
import { shortModelName } from "../../../claude/prices.js";
import type { Row } from "../../../evidence/gate.js";
import type { Receipt } from "../../../runs/receipt.js";
import { formatUsd, plural } from "../../../text/text.js";
import type { RunLine } from "../../api/run-lines.js";
import { describeTools, runLines } from "../../api/run-lines.js";
import { formatSpan } from "../../api/wording.js";
import type { RunReport } from "../../report/run.js";
import type { Query } from "../../server/api.js";
import { usePolled } from "../client.js";
import { Badge, Card, Facts, Heading, Loaded, Stats, When } from "../parts/layout.js";
import { muted, number, RowLink, Table, tokenTableColumns } from "../parts/table.js";
import { linkTo } from "../route.js";
import { Markdown } from "../timeline/markdown.js";

const REFRESH_MS = 3000;
const MARKS = {
  pass: ["✓", "good", "passed"],
  note: ["!", "muted", "note"],
  decide: ["!", "warn", "for you to decide"],
  fail: ["✗", "bad", "failed"],
};

export function RunPage({ query }: { query: Query }) {
  const answer = usePolled("run", { id: query.id, project: query.in }, REFRESH_MS);
  return <Loaded answer={answer}>{(report) => <Run report={report} />}</Loaded>;
}

function Run({ report }: { report: RunReport }) {
  const { receipt, totals } = report;
  const { files = 0, insertions = 0, deletions = 0 } = receipt.change ?? {};
  return (
    <>
      <div>
        <Heading title={receipt.task}>
          <Badge name={receipt.outcome} />
        </Heading>
        <p class="about">
          <span>{receipt.composition}</span>
          <When time={receipt.createdAt} />
          <code>{receipt.run}</code>
        </p>
      </div>
      <Stats
        items={[
          ["Cost", formatUsd(totals.costUsd), plural(totals.requests, "request")],
          ["Time", formatSpan(receipt.durationMs), `${formatSpan(totals.durationMs)} in model calls`],
          ["Rounds", String(receipt.rounds), plural(receipt.sessions.length, "session")],
          ["Files changed", String(files), `+${insertions} −${deletions}`],
        ]}
      />
      <Card title="Receipt">
        <Evidence receipt={receipt} />
      </Card>
      <Card title="Steps and rounds">
        <Table
          rows={runLines(report)}
          few={200}
          columns={[
            { title: "Step", cell: StepName },
            muted("", ({ note }) => shortModelName(note)),
            muted(
              "Tools",
              (line: RunLine) => <span title={describeTools(line)}>{describeTools(line)}</span>,
              "main",
            ),
            ...tokenTableColumns(),
            number("Time", ({ durationMs }) => durationMs > 0 && formatSpan(durationMs), true),
            number("Cost", ({ costUsd }) => formatUsd(costUsd)),
          ]}
        />
      </Card>
    </>
  );
}

function StepName({ depth, name, session }: RunLine) {
  return (
    <span class={depth === 0 ? "strong" : ""} style={{ paddingLeft: `${depth * 1.1}em` }}>
      {session ? (
        <RowLink href={linkTo("session", { id: session })} leaves>
          {name}
        </RowLink>
      ) : (
        name
      )}
    </span>
  );
}

function Evidence({ receipt }: { receipt: Receipt }) {
  const { commit, rows } = receipt;
  const titles = [...new Set(rows.map(({ title }) => title))];
  const facts: Record<string, ComponentChildren> = {
    Outcome: [receipt.reason, receipt.hint].filter(Boolean).join(" "),
    Branch: (
      <code>
        {receipt.branch}
        {commit && ` at ${commit.slice(0, 7)}`}
      </code>
    ),
    Summary: receipt.summary && <Markdown text={receipt.summary} />,
    ...Object.fromEntries(
      titles.map((title) => [title, rows.filter((row) => row.title === title).map(EvidenceRow)]),
    ),
    ...Object.fromEntries(
      receipt.remarks.map(({ title, lines }) => [title, lines.map((line) => <p key={line}>{line}</p>)]),
    ),
    Confinement:
      receipt.confinement && (receipt.confinement === "os" ? "OS sandbox" : "Rules only, no OS sandbox"),
    Next: receipt.next && <code>{receipt.next}</code>,
  };
  const known = Object.entries(facts).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value,
  );
  return <Facts items={known} />;
}

function EvidenceRow({ level, text, literal, tag, detail, advice, output }: Row) {
  const [mark, colour, label] = MARKS[level];
  return (
    <div>
      <span class={colour} role="img" aria-label={label}>
        {`${mark} `}
      </span>
      {text === literal ? <code>{text}</code> : text}{" "}
      <span class="muted">{[tag, detail, advice].filter(Boolean).join(": ")}</span>
      {output && <pre>{output}</pre>}
    </div>
  );
}
