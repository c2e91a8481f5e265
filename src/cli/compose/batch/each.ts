import { CstError } from "../../../text/errors.js";
import type { Context } from "../../context.js";

/** Works through `items`. One that fails is reported, sets the exit code and holds up no other. */
export async function eachOf<T>(
  context: Context,
  items: string[],
  work: (item: string) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (const item of items) {
    try {
      results.push(await work(item));
    } catch (error) {
      if (!(error instanceof CstError) || items.length === 1) throw error;
      context.warn(`${error.message}\n${error.hint}`);
      process.exitCode = 1;
    }
  }
  return results;
}
