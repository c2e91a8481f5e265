import { openRepository } from "../../platform/repository.js";
import { adoptDiagnosis } from "../../workflows/handoff/in-place.js";
import { saveHandoff } from "../../workflows/handoff/save.js";
import type { Context } from "../context.js";
import { type DiagnosisFlags, watchDiagnosis } from "./diagnose.js";
import { renderHandoffProgress } from "./render.js";

export async function run(context: Context, flags: DiagnosisFlags & { record?: boolean }): Promise<void> {
  const repository = await openRepository(context.cwd);
  if (flags.record) {
    const recorded = await adoptDiagnosis(repository);
    return context.result(flags.yes ? await saveHandoff(repository) : recorded, (now) =>
      renderHandoffProgress(now),
    );
  }
  await watchDiagnosis(context, repository, "suggest", flags);
}
