import type { Config } from "../platform/config/schema.js";
import type { Repository } from "../platform/repository.js";
import type { Forge } from "./forge.js";
import { FORGES } from "./index.js";
import { chooseRemotes } from "./remotes.js";

/**
 * The forge that this repository's pull requests go to, proven to answer the user's CLI. `signal` ends
 * whatever the forge is later asked to do.
 */
export async function openForge(
  repository: Repository,
  config: Config,
  signal?: AbortSignal,
): Promise<Forge> {
  const remotes = await chooseRemotes(repository, config);
  return { ...(await FORGES[remotes.base.kind].open(remotes, signal)), ...remotes, signal };
}
