import { join } from "node:path";
import * as z from "zod";
import { digest } from "../platform/digest.js";
import { supervise } from "../platform/process.js";
import { CstError } from "../text/errors.js";
import { parseJson } from "../text/json.js";
import { firstLine } from "../text/text.js";
import { ExtraUsage } from "./extra-usage.js";
import { claudeEnvironment, findClaude } from "./program.js";
import { managedEnv, settingsFilesEnv } from "./settings/files.js";
import { NEUTRAL_ENV } from "./settings/merge.js";

export interface Billing {
  kind: "subscription" | "api-key" | "gateway" | "provider";
  /** Completes "Paid by …". */
  payer: string;
  /** For a subscription. */
  extraUsage?: ExtraUsage;
}

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string(),
  apiProvider: z.string().optional(),
  apiKeySource: z.string().optional(),
  email: z.string().nullish(),
  orgId: z.string().nullish(),
});

/** Asks Claude Code who pays for calls made in `cwd`, and refuses when nobody is logged in. */
export async function findBilling(cwd: string, commonDir = join(cwd, ".git")): Promise<Billing> {
  // `auth status` leaves out the credentials in the settings of a project that is not trusted; a run uses them.
  const credentials = Object.entries({ ...settingsFilesEnv({ commonDir }, cwd), ...managedEnv() }).filter(
    ([name]) => /^(ANTHROPIC_API_KEY|ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_OAUTH_TOKEN)$/.test(name),
  );
  const env = { ...claudeEnvironment(), ...Object.fromEntries(credentials), ...NEUTRAL_ENV };
  // As in a run: CLAUDE_CODE_SIMPLE, for one, would hide a subscription's login.
  const neutral = ["--settings", JSON.stringify({ env: NEUTRAL_ENV })];
  const { output } = await supervise([findClaude(), ...neutral, "auth", "status"], {
    cwd,
    env,
    idleMs: 60_000,
  });
  const status = statusSchema.safeParse(
    parseJson(output.slice(output.indexOf("{"), output.lastIndexOf("}") + 1)),
  ).data;
  if (!status) {
    throw new CstError(
      "claude-unusable",
      `\`claude auth status\` gave no status: ${firstLine(output) || "it printed nothing"}`,
      "Update Claude Code: npm install -g @anthropic-ai/claude-code",
    );
  }
  const { loggedIn, authMethod, apiProvider = "firstParty", apiKeySource, email, orgId } = status;
  if (apiProvider !== "firstParty") return { kind: "provider", payer: `your ${apiProvider} account` };
  if (!loggedIn) {
    throw new CstError(
      "not-logged-in",
      "Claude Code is not logged in.",
      "Run `claude auth login`, or set ANTHROPIC_API_KEY.",
    );
  }
  // Claude Code reports a gateway's token as if it were a login.
  if (env.ANTHROPIC_AUTH_TOKEN)
    return { kind: "gateway", payer: "your gateway's API key (ANTHROPIC_AUTH_TOKEN)" };
  if (apiKeySource || authMethod.startsWith("api_key")) {
    return { kind: "api-key", payer: `your API key (${apiKeySource ?? authMethod})` };
  }
  const login = digest(JSON.stringify([email, orgId, env.CLAUDE_CODE_OAUTH_TOKEN]), 16);
  return {
    kind: "subscription",
    payer: "your Claude subscription; costs are shown at API prices",
    extraUsage: new ExtraUsage(login),
  };
}
