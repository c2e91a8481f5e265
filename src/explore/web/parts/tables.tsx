import { shortModelName } from "../../../claude/prices.js";
import { folderName } from "../../api/format.js";
import type { SessionRow } from "../../catalog/sessions.js";
import type { SplitTotals } from "../../usage/totals.js";
import { linkTo } from "../route.js";
import { Card, When } from "./layout.js";
import {
  COST_COLUMN,
  linked,
  muted,
  number,
  share,
  Table,
  type TableColumn,
  tokenTableColumns,
} from "./table.js";

export function ModelCard({ title, totals: { models } }: { title: string; totals: SplitTotals }) {
  return (
    <Card title={title}>
      <Table
        rows={models}
        empty="No requests"
        columns={[
          {
            title: "Model",
            class: "main",
            cell: ({ model }) => <span title={model}>{shortModelName(model)}</span>,
          },
          ...tokenTableColumns(),
          share(models, ({ costUsd }) => costUsd),
          COST_COLUMN,
        ]}
      />
    </Card>
  );
}

export function SessionTable({
  rows,
  brief,
  empty,
}: {
  rows: SessionRow[];
  brief?: boolean;
  empty?: string;
}) {
  const details: TableColumn<SessionRow>[] = [
    muted("Model", ({ models }) => shortModelName(models[0] ?? ""), "wide-only"),
    muted("Last active", ({ last }) => <When time={last} />, "wide-only"),
    number("Requests", ({ requests }) => requests.toLocaleString(), true),
  ];
  return (
    <Table
      rows={rows}
      few={Number.POSITIVE_INFINITY}
      empty={empty}
      columns={[
        linked<SessionRow>("Session", ({ id, title }) => [title, linkTo("session", { id })]),
        muted("Project", ({ project }) => <span title={project}>{folderName(project)}</span>, "short"),
        ...(brief ? [] : details),
        COST_COLUMN,
      ]}
    />
  );
}
