import { MB } from "../platform/read-text.js";
import { withoutTerminalCodes } from "../text/text.js";
import { readInput } from "./read-input.js";

export async function readTaskFile(file: string): Promise<string> {
  return withoutTerminalCodes(await readInput(file, 2 * MB));
}
