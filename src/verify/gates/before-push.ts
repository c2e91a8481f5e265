import type { Evidence } from "../../evidence/evidence.js";
import type { PUSH_GATES } from "../../evidence/gates/index.js";
import { addedSecrets, type WorkSinceBase } from "../../privacy/secrets/added.js";
import { addedLargeFiles } from "../../sandbox/large-files.js";

/** The gates that guard a push. They read every commit since the base, and run none of the work's code. */
export async function collectBeforePush(
  commits: WorkSinceBase,
): Promise<Pick<Evidence, (typeof PUSH_GATES)[number]>> {
  const { repository, base, commit, config } = commits;
  const [secrets, largeFiles] = await Promise.all([
    addedSecrets(commits),
    addedLargeFiles(repository.root, base, commit, config.allowLargeFiles),
  ]);
  return { secrets, largeFiles };
}
