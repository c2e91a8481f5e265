import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatTokens } from "../../api/format.js";
import { type Counts, formatCost, TOKEN_COLUMNS } from "../../api/wording.js";
import { embedded } from "../client.js";

export interface TableColumn<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  /** `main` takes the spare width; `number` is set to the right; `wide-only` is left out on a phone. */
  class?: string;
}

interface Props<Row> {
  rows: readonly Row[];
  columns: TableColumn<NoInfer<Row>>[];
  /** How many rows to show at first. */
  few?: number;
  empty?: string;
}

const MORE = 200;

export function Table<Row>({ rows, columns, few = 8, empty = "None" }: Props<Row>) {
  const [shown, setShown] = useState(few);
  if (rows.length === 0) return <p class="empty">{empty}</p>;
  const rest = rows.length - shown;
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" class={column.class}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, index) => (
            <tr key={index}>
              {columns.map((column) => (
                <td key={column.title} class={column.class}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rest > 0 && (
        <button type="button" class="more" onClick={() => setShown(shown + MORE)}>
          Show {Math.min(rest, MORE)} more{rest > MORE && ` of ${rest.toLocaleString()}`}
        </button>
      )}
    </div>
  );
}

type Cell<Row> = TableColumn<Row>["cell"];

export function number<Row>(title: string, cell: Cell<Row>, wideOnly = false): TableColumn<Row> {
  return { title, cell, class: wideOnly ? "number wide-only" : "number" };
}

/** A column of lesser details. `more` are further classes. */
export function muted<Row>(title: string, cell: Cell<Row>, more = ""): TableColumn<Row> {
  return { title, cell, class: `muted ${more}` };
}

type Link = [text: string, href: string, tip?: string];

/** The column that takes the spare width, and links to what the row is about. */
export function linked<Row>(title: string, link: (row: Row) => Link): TableColumn<Row> {
  const cell = (row: Row) => {
    const [text, href, tip = text] = link(row);
    return (
      <RowLink href={href} title={tip}>
        {text}
      </RowLink>
    );
  };
  return { title, cell, class: "main" };
}

export const COST_COLUMN = number<{ costUsd: number }>("Cost", formatCost);

export function tokenTableColumns(): TableColumn<Counts>[] {
  return TOKEN_COLUMNS.map(({ title, count }) => number(title, (row) => formatTokens(count(row)), true));
}

/** A bar for each row's part of the largest. */
export function share<Row>(rows: readonly Row[], size: (row: Row) => number): TableColumn<Row> {
  const most = rows.reduce((most, row) => Math.max(most, size(row)), 0) || 1;
  return {
    title: "",
    class: "share",
    cell: (row) => <span style={{ width: `${(100 * size(row)) / most}%` }} />,
  };
}

type RowLinkProps = { href: string; title?: string; leaves?: boolean; children: ComponentChildren };

/** A row's link. One that leads out of a report is plain text. */
export function RowLink({ href, title, leaves, children }: RowLinkProps) {
  return leaves && embedded ? (
    <span>{children}</span>
  ) : (
    <a href={href} title={title} data-row>
      {children}
    </a>
  );
}
