import { promptSize } from "../../../claude/prices.js";
import { formatUsd, plural } from "../../../text/text.js";
import { folderName, formatTokens } from "../../api/format.js";
import { describeUnpriced, formatCost } from "../../api/wording.js";
import type { Query } from "../../server/api.js";
import type { UsageRow } from "../../usage/summarise.js";
import { type Answer, useAnswer } from "../client.js";
import { Choice, ProjectPicker } from "../parts/controls.js";
import { Card, Heading, Loaded, Notes, Stats } from "../parts/layout.js";
import { SpendingChart } from "../parts/spending-chart.js";
import { COST_COLUMN, linked, share, Table } from "../parts/table.js";
import { ModelCard, SessionTable } from "../parts/tables.js";
import { linkTo } from "../route.js";

export function SpendingPage({ query }: { query: Query }) {
  const answer = useAnswer("spending", query);
  return (
    <>
      <Heading title="Spending">
        <ProjectPicker value={query.project} />
        <Choice
          name="range"
          value={query.range ?? answer.data?.range ?? ""}
          options={{ "7d": "7 days", "30d": "30 days", "90d": "90 days", all: "All" }}
        />
      </Heading>
      <Loaded answer={answer}>
        {(spending) => (
          <>
            {spending.rows.length > 0 ? (
              <Figures spending={spending} />
            ) : (
              <Card>
                <p class="empty">
                  {spending.range === "all"
                    ? `No requests in ${spending.roots.join(" or ")}. If Claude Code keeps its files elsewhere, set CLAUDE_CONFIG_DIR.`
                    : "No requests in this period"}
                </p>
              </Card>
            )}
            <Notes lines={[...describeUnpriced(spending.totals), ...spending.warnings]} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Figures({ spending }: { spending: Answer<"spending"> }) {
  const { totals, rows, by, projects, sessions, sessionCount } = spending;
  const sent = promptSize(totals);
  return (
    <>
      <Stats
        items={[
          ["Cost", formatCost(totals), "at API list prices"],
          [`Per active ${by}`, formatUsd(totals.costUsd / rows.length), `over ${plural(rows.length, by)}`],
          ["Sessions", sessionCount.toLocaleString(), plural(totals.requests, "request")],
          ["Tokens", formatTokens(sent + totals.output), `${formatTokens(totals.output)} of output`],
          ["Cache hits", `${Math.floor((100 * totals.cacheRead) / (sent || 1))}%`, "of the tokens sent"],
        ]}
      />
      <Card
        title="Cost over time"
        note={<Choice name="by" value={by} options={{ day: "Day", week: "Week", month: "Month" }} />}
      >
        <SpendingChart spending={spending} />
      </Card>
      <div class="columns">
        <Card title="Projects">
          <Table
            rows={projects}
            columns={[
              linked<UsageRow>("Project", ({ key }) => [
                folderName(key),
                linkTo("sessions", { project: key }),
                key,
              ]),
              share(projects, ({ costUsd }) => costUsd),
              COST_COLUMN,
            ]}
          />
        </Card>
        <Card title="Costliest sessions">
          <SessionTable rows={sessions} brief />
        </Card>
      </div>
      <ModelCard title="Models" totals={totals} />
    </>
  );
}
