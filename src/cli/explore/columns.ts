import { promptSize } from "../../claude/prices.js";
import { formatTokens } from "../../explore/api/format.js";
import { type Counts, TOKEN_COLUMNS } from "../../explore/api/wording.js";
import type { Column } from "../table.js";

export function counted<Key extends string>(title: string, key: Key): Column<Record<Key, number>> {
  return { title, text: (row) => String(row[key]), align: "right" };
}

/** On a terminal narrower than `wide`, one column stands for the five counts, so that no figure is cut. */
export function tokenColumns(wide: number): Column<Counts>[] {
  if (process.stdout.columns < wide)
    return [{ title: "tokens", text: (row) => formatTokens(promptSize(row) + row.output), align: "right" }];
  return TOKEN_COLUMNS.map(({ title, count }) => ({
    title,
    text: (row) => formatTokens(count(row)),
    align: "right",
  }));
}
