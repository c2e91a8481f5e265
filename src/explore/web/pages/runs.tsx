import { formatUsd } from "../../../text/text.js";
import { folderName } from "../../api/format.js";
import { formatCost } from "../../api/wording.js";
import type { Query } from "../../server/api.js";
import type { RunRow } from "../../usage/runs.js";
import { usePolled } from "../client.js";
import { ProjectPicker } from "../parts/controls.js";
import { Badge, Card, Heading, Loaded, Notes, Stats, When } from "../parts/layout.js";
import { COST_COLUMN, linked, muted, Table } from "../parts/table.js";
import { linkTo } from "../route.js";

const REFRESH_MS = 5000;

export function RunsPage({ query }: { query: Query }) {
  const answer = usePolled("runs", query, REFRESH_MS);
  return (
    <>
      <Heading title="Runs">
        <ProjectPicker value={query.project} />
      </Heading>
      <Loaded answer={answer}>
        {({ totals, rows, warnings }) => (
          <>
            {rows.length > 0 && (
              <Stats
                items={[
                  ["Runs", totals.runs.toLocaleString(), `${totals.verified} verified`],
                  ["Cost", formatCost(totals), "at API list prices"],
                  [
                    "Per verified task",
                    totals.costPerVerifiedUsd === null ? "–" : formatUsd(totals.costPerVerifiedUsd),
                    "failed runs included",
                  ],
                ]}
              />
            )}
            <Card>
              <Table
                rows={rows}
                few={50}
                empty={'No runs yet. Start one: cst compose "<task>"'}
                columns={[
                  { title: "Outcome", cell: ({ outcome }) => <Badge name={outcome} /> },
                  linked<RunRow>("Task", ({ key, project, title }) => [
                    title,
                    linkTo("run", { id: key, in: project }),
                  ]),
                  muted("Project", ({ project }) => folderName(project), "short wide-only"),
                  muted("Started", ({ createdAt }) => <When time={createdAt} />, "wide-only"),
                  COST_COLUMN,
                ]}
              />
            </Card>
            <Notes lines={warnings} />
          </>
        )}
      </Loaded>
    </>
  );
}
