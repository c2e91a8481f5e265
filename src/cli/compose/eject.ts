import { eject } from "../../engine/plan/composition/load.js";
import { openRepository } from "../../platform/repository.js";
import type { Context } from "../context.js";

export async function run(context: Context, name: string, flags: Parameters<typeof eject>[2]) {
  const root = flags.user ? context.cwd : (await openRepository(context.cwd)).root;
  context.result({ path: eject(root, name, flags) }, ({ path }) => `Copied to ${path}; edit it there.`);
}
