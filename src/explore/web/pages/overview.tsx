import { formatUsd } from "../../../text/text.js";
import { formatTokens, within } from "../../api/format.js";
import { MAIN } from "../../api/timeline.js";
import { describeWaste, formatSpan, WASTE_NAMES } from "../../api/wording.js";
import type { Overview } from "../../session/overview.js";
import type { Waste } from "../../session/waste.js";
import { ContextChart } from "../parts/context-chart.js";
import { Card, LinesChanged } from "../parts/layout.js";
import {
  COST_COLUMN,
  linked,
  muted,
  number,
  RowLink,
  share,
  Table,
  type TableColumn,
} from "../parts/table.js";
import { ModelCard } from "../parts/tables.js";
import { entryLink } from "../route.js";

const TOOLS: TableColumn<{ toolCalls: number }> = number("Tools", ({ toolCalls }) => toolCalls, true);

export function SessionOverview({ session }: { session: Overview }) {
  const { id, cwd, context, tasks, tools, files, agents, waste } = session;
  return (
    <>
      <Card
        title="Context size"
        note={`Tokens sent with each request${context.compactions.length > 0 ? "; a line marks a compaction" : ""}`}
      >
        <ContextChart session={session} height={190} />
      </Card>
      <div class="columns">
        <Card title="What filled the context" note="estimated">
          <Table
            rows={context.sources}
            few={6}
            columns={[
              { title: "Source", class: "main", cell: ({ name }) => name },
              share(context.sources, ({ tokens }) => tokens),
              number("Tokens", ({ tokens }) => formatTokens(tokens)),
            ]}
          />
        </Card>
        <Card
          title="Costliest waste"
          note={waste.length > 0 && `about ${formatUsd(session.wasteUsd)} in all`}
        >
          <Table
            rows={waste}
            few={6}
            empty="No repeated reads, large results or cache misses"
            columns={[
              { title: "Kind", class: "warn", cell: ({ kind }) => WASTE_NAMES[kind] },
              linked<Waste>("What", (item) => [describeWaste(item, cwd), entryLink(id, item.thread, item.n)]),
              COST_COLUMN,
            ]}
          />
        </Card>
      </div>
      <Card title="Tasks" note="One for each prompt">
        <Table
          rows={tasks}
          columns={[
            linked<Overview["tasks"][number]>("Prompt", ({ n, prompt }) => [prompt, entryLink(id, MAIN, n)]),
            muted("Kind", ({ kind }) => kind, "wide-only"),
            number("Active", ({ activeMs }) => formatSpan(activeMs), true),
            TOOLS,
            share(tasks, ({ costUsd }) => costUsd),
            COST_COLUMN,
          ]}
        />
      </Card>
      <div class="columns">
        <Card title="Tools">
          <Table
            rows={tools}
            columns={[
              { title: "Tool", class: "main", cell: ({ name }) => name },
              share(tools, ({ calls }) => calls),
              number("Calls", ({ calls }) => calls.toLocaleString()),
              number("Errors", ({ errors }) => <span class={errors > 0 ? "bad" : "muted"}>{errors}</span>),
            ]}
          />
        </Card>
        <Card title="Files">
          <Table
            rows={files}
            columns={[
              {
                title: "File",
                class: "main path",
                cell: ({ path }) => (
                  <code title={path} dir="ltr">
                    {within(cwd, path)}
                  </code>
                ),
              },
              number("Reads", ({ reads }) => reads),
              number("Edits", ({ edits }) => edits, true),
              number(
                "Lines",
                ({ edits, added, removed }) => edits > 0 && <LinesChanged added={added} removed={removed} />,
              ),
            ]}
          />
        </Card>
      </div>
      {agents.length > 0 && (
        <Card title="Subagents">
          <Table
            rows={agents}
            columns={[
              {
                title: "Task",
                class: "main",
                cell: ({ id: thread, depth, description }) => (
                  <span style={{ paddingLeft: `${Math.max(0, depth - 1) * 1.2}em` }}>
                    {depth > 0 && <span class="muted">└ </span>}
                    <RowLink href={entryLink(id, thread)}>{description || thread}</RowLink>
                  </span>
                ),
              },
              muted("Type", ({ type }) => type, "short"),
              number("Requests", ({ requests }) => requests, true),
              TOOLS,
              COST_COLUMN,
            ]}
          />
        </Card>
      )}
      <ModelCard title="Cost by model" totals={session.totals} />
    </>
  );
}
