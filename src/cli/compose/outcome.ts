import type { Receipt } from "../../runs/receipt.js";
import { style } from "../style.js";
import type { Column } from "../table.js";

const COLOURS = {
  verified: "green",
  done: "green",
  failed: "red",
  paused: "yellow",
  blocked: "yellow",
  running: "cyan",
} as const;

export function paintOutcome(text: string, outcome: Receipt["outcome"]): string {
  return style[COLOURS[outcome]](text);
}

/** A table's column of outcomes. */
export const OUTCOME_COLUMN: Column<Pick<Receipt, "outcome">> = {
  title: "outcome",
  text: ({ outcome }) => outcome,
  paint: (text, { outcome }) => paintOutcome(text, outcome),
};
