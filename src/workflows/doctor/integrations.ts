import { refuseUnshielded } from "../../claude/shield.js";
import { anyForge } from "../../forges/index.js";
import { openForge } from "../../forges/open.js";
import { knownRemotes } from "../../forges/remotes.js";
import type { Config } from "../../platform/config/schema.js";
import type { Repository } from "../../platform/repository.js";
import { listedTerms, termsIn } from "../../privacy/terms.js";
import { plural } from "../../text/text.js";
import { pluginLink } from "../init/plugin.js";
import type { CheckupResult } from "./line.js";

const FORGE_WAIT_MS = 15_000;

/** Does what `--pr` does before a run starts. */
export async function checkForge(repository: Repository, config: Config): Promise<CheckupResult> {
  if ((await knownRemotes(repository, config)).length === 0)
    return {
      status: "skip",
      detail: `No remote is on ${anyForge()}; only --issue and --pr need one`,
    };
  const signal = AbortSignal.timeout(FORGE_WAIT_MS);
  try {
    const { url, base } = await openForge(repository, config, signal);
    return { status: "ok", detail: url, code: base.kind };
  } catch (error) {
    if (!signal.aborted) throw error;
    const detail = `No answer within ${FORGE_WAIT_MS / 1000} seconds.`;
    return { status: "warn", detail, fix: "Check your connection, proxy or VPN.", code: "forge-silent" };
  }
}

export async function checkPrivacy(repository: Repository): Promise<CheckupResult> {
  const terms = listedTerms(repository);
  if (terms.length === 0) return { status: "skip", detail: "No terms are listed" };
  await refuseUnshielded(repository);
  return {
    status: "ok",
    detail: `${plural(terms.length, "term")} will be aliased in runs and under cst privacy run, but not in a plain claude`,
  };
}

export function checkPlugin({ root }: Repository): CheckupResult {
  const { state, path } = pluginLink(root);
  const hasTerms = [root, undefined].flatMap(termsIn).length > 0;
  const limit = hasTerms ? "; with terms listed, its commands work only under cst privacy run -- claude" : "";
  if (state === "linked") return { status: "ok", detail: path + limit };
  if (state !== "stale") return { status: "skip", detail: "Not linked; cst init adds the slash commands" };
  return {
    status: "warn",
    detail: `${path} leads to another copy of cst, or to none.`,
    fix: "Link it again: cst init",
  };
}
