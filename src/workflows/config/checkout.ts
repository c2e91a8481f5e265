import { findRoot } from "../../platform/find-root.js";
import { openRepository } from "../../platform/repository.js";
import { userSide } from "../../sandbox/record.js";

/** The checkout whose config counts in `cwd`: from inside a sandbox, the user's own. Undefined outside git. */
export async function configRoot(cwd: string): Promise<string | undefined> {
  return findRoot(cwd) === undefined ? undefined : userSide(await openRepository(cwd)).root;
}
