import { formatUsd } from "../../../text/text.js";
import { folderName } from "../../api/format.js";
import { formatCost } from "../../api/wording.js";
import type { Query } from "../../server/api.js";
import { usePolled } from "../client.js";
import { ProjectPicker } from "../parts/controls.js";
import { Badge, Card, Heading, Loaded, Notes, Stats, When } from "../parts/layout.js";
import { number, RowLink, Table } from "../parts/table.js";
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
                  {
                    title: "Task",
                    class: "main",
                    cell: ({ key, project, title }) => (
                      <RowLink href={linkTo("run", { id: key, in: project })} title={title}>
                        {title}
                      </RowLink>
                    ),
                  },
                  {
                    title: "Project",
                    class: "muted short wide-only",
                    cell: ({ project }) => folderName(project),
                  },
                  {
                    title: "Started",
                    class: "muted wide-only",
                    cell: ({ createdAt }) => <When time={createdAt} />,
                  },
                  number("Cost", formatCost),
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
