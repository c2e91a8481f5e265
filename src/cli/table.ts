import type { Context } from "./context.js";
import { printable, style } from "./style.js";
import { truncate, widthOf } from "./width.js";

export interface Column<Row> {
  title: string;
  text(row: Row): string;
  /** Colours a cell after it has been cut and padded. */
  paint?(text: string, row: Row): string;
  align?: "right";
  /** Gives up width when the terminal is too narrow. */
  shrink?: boolean;
}

const GAP = "  ";
const NARROWEST = 8;
/** In a window below this, cutting a table to fit would lose whole columns. */
const NARROW_WINDOW = 64;

/** Aligned columns without borders. Cells are cut only on a terminal, so a pipe gets whole values. */
export function table<Row>(rows: readonly Row[], columns: readonly Column<NoInfer<Row>>[]): string {
  const sized = measure(rows, columns);
  const room = (process.stdout.isTTY && process.stdout.columns) || Number.POSITIVE_INFINITY;
  let excess = totalWidth(sized) - room;
  if (excess > 0 && room < NARROW_WINDOW) return rows.map((row) => block(row, columns, room)).join("\n");
  for (const entry of sized.filter(({ column }) => column.shrink).reverse()) {
    const cut = Math.max(0, Math.min(excess, entry.width - NARROWEST));
    entry.width -= cut;
    excess -= cut;
  }
  const line = (index: number, paint: (text: string, column: Column<Row>) => string) =>
    sized
      .map(({ column, cells, width }) => {
        const whole = cells[index] ?? "";
        const text = widthOf(whole) > width ? truncate(whole, width) : whole;
        const padding = " ".repeat(width - widthOf(text));
        return column.align === "right" ? padding + paint(text, column) : paint(text, column) + padding;
      })
      .join(GAP)
      .trimEnd();
  const lines = [
    line(0, (text) => style.dim(text)),
    ...rows.map((row, index) => line(index + 1, (text, column) => column.paint?.(text, row) ?? text)),
  ];
  return (excess > 0 ? lines.map((text) => truncate(text, room)) : lines).join("\n");
}

/** Prints rows as a command's result: a table, or `whenEmpty`. */
export function printTable<Row>(
  context: Context,
  rows: Row[],
  whenEmpty: string,
  columns: Column<NoInfer<Row>>[],
) {
  context.result(rows, () => (rows.length > 0 ? table(rows, columns) : whenEmpty));
}

/** The width of the table with nothing cut. */
export function tableWidth<Row>(rows: readonly Row[], columns: readonly Column<NoInfer<Row>>[]): number {
  return totalWidth(measure(rows, columns));
}

function measure<Row>(rows: readonly Row[], columns: readonly Column<Row>[]) {
  return columns.map((column) => {
    const cells = [column.title.toUpperCase(), ...rows.map((row) => cellOf(row, column))];
    return { column, cells, width: cells.reduce((most, cell) => Math.max(most, widthOf(cell)), 0) };
  });
}

function totalWidth(sized: { width: number }[]): number {
  return sized.reduce((total, { width }) => total + width + GAP.length, -GAP.length);
}

function cellOf<Row>(row: Row, column: Column<Row>): string {
  return printable(column.text(row)).replace(/\s/g, " ");
}

/** A row as its first cell, whole, since that is what users type; then the others with their titles. */
function block<Row>(row: Row, columns: readonly Column<Row>[], room: number): string {
  const lines: string[] = [];
  for (const [index, column] of columns.entries()) {
    const text = cellOf(row, column);
    const painted = column.paint?.(text, row) ?? text;
    if (index === 0) lines.push(painted);
    if (index === 0 || !text || !column.title) continue;
    const item = `${GAP}${style.dim(`${column.title}:`)} ${painted}`;
    if (lines.length > 1 && widthOf(lines.at(-1) + item) <= room) lines.push(lines.pop() + item);
    else lines.push(truncate(item, room));
  }
  return lines.join("\n");
}
