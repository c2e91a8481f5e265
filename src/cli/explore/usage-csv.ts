import { stringify } from "csv-stringify/sync";
import { noTotals } from "../../explore/usage/totals.js";
import { printable } from "../style.js";
import type { UsageReport } from "./usage.js";

const DETAILS: Partial<Record<UsageReport["by"], string[]>> = {
  block: ["end", "active"],
  session: ["project", "first", "last", "claudeCodeCostUsd", "gapUsd"],
  run: ["outcome", "title", "project", "createdAt"],
};

/** A line for each row and none for the totals, so that a column can be summed. */
export function usageCsv({ by, rows }: UsageReport): string {
  const fields = [...Object.keys(noTotals()), ...(DETAILS[by] ?? [])];
  return stringify(rows, {
    header: true,
    columns: [{ key: "key", header: by }, ...fields.map((key) => ({ key }))],
    eof: false,
    escape_formulas: true,
    cast: {
      string: printable,
      boolean: String,
      // A negative amount starts with a hyphen, and must not be escaped as a formula would be.
      number: (value) => ({ value: String(value), escape_formulas: false }),
    },
  }).trimEnd();
}
