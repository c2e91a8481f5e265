import { openRepository } from "../../platform/repository.js";
import { killHandoff } from "../../workflows/handoff/save.js";
import type { Context } from "../context.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

export async function run(context: Context) {
  const killed = await killHandoff(await openRepository(context.cwd));
  const stays = killed.sandbox && `Its sandbox stays: cst sandbox status ${killed.sandbox}`;
  const archived = archivedLine("the handoff", killed.archived);
  context.result(killed, () => renderHandoffProgress(killed, archived, stays));
}
