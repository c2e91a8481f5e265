import { openRepository } from "../../platform/repository.js";
import { findSandbox } from "../../sandbox/find.js";
import { userSide } from "../../sandbox/record.js";
import type { Context } from "../context.js";

/** A sandbox and the user's own checkout, which gives a run its config even when started inside the sandbox. */
export async function openSandbox(context: Context, name: string | undefined) {
  const opened = await openRepository(context.cwd);
  return { repository: userSide(opened), sandbox: findSandbox(opened, name) };
}
