import * as z from "zod";
import { messageOf } from "../../text/errors.js";
import type { Account, Comment } from "../forge.js";
import { Rest, textOrNone } from "../rest.js";

export function githubApi(site: string, signal: AbortSignal | undefined): Rest {
  const { host } = new URL(site);
  const token = /(^github|\.ghe)\.com$/.test(host) ? "GH_TOKEN" : "GH_ENTERPRISE_TOKEN";
  return new Rest({
    program: "gh",
    site,
    // Unlike --hostname, GH_HOST may have a port.
    env: { GH_HOST: host, GH_FORCE_TTY: undefined, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" },
    install: "Install the GitHub CLI (https://cli.github.com), then: gh auth login",
    login: `Log in: gh auth login --hostname ${host}\nOn a CI runner, set ${token}.`,
    signal,
  });
}

export async function graphql<Schema extends z.ZodType>(
  api: Rest,
  purpose: string,
  request: { query: string; variables: object },
  schema: Schema,
): Promise<z.infer<Schema>> {
  const data = z.preprocess((answer) => Reflect.get(Object(answer), "data"), schema);
  return api.send(purpose, ["POST", "graphql"], request, data);
}

/** Whether the token lacks a permission. That of a workflow, and a fine-grained one, get each singly. */
export function isForbidden(error: unknown): boolean {
  return messageOf(error).includes("HTTP 403");
}

/** Null for a deleted account. */
export const userSchema = z.object({ login: z.string(), type: z.string().optional() }).nullable();

export const commentSchema = z.object({
  user: userSchema,
  author_association: z.string().optional(),
  body: textOrNone,
  created_at: z.string(),
});

export function toComment({ user, body, created_at }: z.infer<typeof commentSchema>): Comment {
  return {
    author: user?.login ?? "ghost",
    account: user ? accountOf(user) : undefined,
    at: created_at,
    text: body,
  };
}

/** GraphQL gives an app's login without its "[bot]", and a person may have that very name. */
function accountOf({ login, type }: NonNullable<z.infer<typeof userSchema>>): Account {
  const isApp = type === "Bot";
  return { id: isApp && !login.endsWith("[bot]") ? `${login}[bot]` : login, isApp };
}
