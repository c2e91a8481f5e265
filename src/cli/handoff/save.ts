import { readHandoff } from "../../handoff/read.js";
import { openRepository } from "../../platform/repository.js";
import { concerns } from "../../workflows/handoff/preflight.js";
import { saveHandoff } from "../../workflows/handoff/save.js";
import type { Context } from "../context.js";
import { renderHandoffProgress } from "./render.js";

export async function run(context: Context) {
  const repository = await openRepository(context.cwd);
  const saved = await saveHandoff(repository);
  for (const warning of await concerns(repository, readHandoff(repository.root), "save"))
    context.warn(warning);
  context.result(saved, () => renderHandoffProgress(saved, `Saved as checkpoint ${saved.checkpoint.id}.`));
}
