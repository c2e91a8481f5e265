import type { Lot } from "../../workflows/init/import/index.js";
import { askText, askYesNo } from "../prompts.js";
import { printable } from "../style.js";
import { describeLot } from "./render.js";

export async function askForCheck(): Promise<string | undefined> {
  const message = "cst found no tests. Which command checks this project?";
  const reply = await askText({ message, placeholder: "Leave empty to set it later" });
  return (reply ?? interrupted()).trim() || undefined;
}

export async function agreeToImport(lots: Lot[]): Promise<boolean> {
  process.stderr.write(
    printable(`An earlier tool left:\n${lots.map((lot) => `  ${describeLot(lot)}\n`).join("")}`),
  );
  return (await askYesNo({ message: "Import these? Their files stay as they are." })) ?? interrupted();
}

function interrupted(): never {
  process.exit(130);
}
