import { shortModelName } from "../../../claude/prices.js";
import { folderName } from "../../api/format.js";
import type { SessionRow } from "../../api/session.js";
import { formatCost } from "../../api/wording.js";
import type { SplitTotals } from "../../usage/totals.js";
import { linkTo } from "../route.js";
import { When } from "./layout.js";
import { number, RowLink, share, Table, type TableColumn, tokenTableColumns } from "./table.js";

export function ModelTable({ totals: { models } }: { totals: SplitTotals }) {
  return (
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
        number("Cost", formatCost),
      ]}
    />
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
    { title: "Model", class: "muted wide-only", cell: ({ models }) => shortModelName(models[0] ?? "") },
    { title: "Last active", class: "muted wide-only", cell: ({ last }) => <When time={last} /> },
    number("Requests", ({ requests }) => requests.toLocaleString(), true),
  ];
  return (
    <Table
      rows={rows}
      few={Number.POSITIVE_INFINITY}
      empty={empty}
      columns={[
        {
          title: "Session",
          class: "main",
          cell: ({ id, title }) => (
            <RowLink href={linkTo("session", { id })} title={title}>
              {title}
            </RowLink>
          ),
        },
        {
          title: "Project",
          class: "muted short",
          cell: ({ project }) => <span title={project}>{folderName(project)}</span>,
        },
        ...(brief ? [] : details),
        number("Cost", formatCost),
      ]}
    />
  );
}
