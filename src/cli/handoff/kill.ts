import { openRepository } from "../../platform/repository.js";
import { killHandoff } from "../../workflows/handoff/save.js";
import type { Context } from "../context.js";
import { archivedLine, renderHandoffProgress } from "./render.js";

export async function run(context: Context): Promise<void> {
  const killed = await killHandoff(await openRepository(context.cwd));
  context.result(killed, ({ archived, sandbox }) =>
    renderHandoffProgress(
      killed,
      archivedLine("the handoff", archived),
      sandbox && `Its sandbox stays: cst sandbox status ${sandbox}`,
    ),
  );
}
