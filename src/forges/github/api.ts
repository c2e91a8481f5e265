import * as z from "zod";
import { cliSaid } from "../cli.js";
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
    says: { loggedOut: /auth login|_TOKEN environment variable/i, notFound: /Could not resolve to a/ },
    signal,
  });
}

type Query = { query: string; variables: object };

export function graphql<Answer>(api: Rest, purpose: string, request: Query, schema: z.ZodType<Answer>) {
  const data = z.preprocess((answer) => Reflect.get(Object(answer), "data"), schema);
  return api.send(purpose, ["POST", "graphql"], request, data);
}

/** The answer to a GraphQL query about one pull request. */
export function inPullRequest<Fields>(fields: z.ZodType<Fields>) {
  return z
    .object({ repository: z.object({ pullRequest: fields }) })
    .transform(({ repository }) => repository.pullRequest);
}

/** Whether the token lacks a permission. A workflow's token, like a fine-grained one, has only those it was granted. */
export function isForbidden(error: unknown): boolean {
  return cliSaid(error, "HTTP 403");
}

/** Null for a deleted account. */
export const githubUserSchema = z.object({ login: z.string(), type: z.string().optional() }).nullable();

export const commentSchema = z.object({
  user: githubUserSchema,
  author_association: z.string().optional(),
  body: textOrNone,
  created_at: z.string(),
});

export function githubComment({ user, body, created_at }: z.infer<typeof commentSchema>): Comment {
  return {
    author: user?.login ?? "ghost",
    account: user ? accountOf(user) : undefined,
    at: created_at,
    text: body,
  };
}

/** GraphQL gives an app's login without its "[bot]", and a person may have that very name. */
function accountOf({ login, type }: NonNullable<z.infer<typeof githubUserSchema>>): Account {
  const isApp = type === "Bot";
  return { id: isApp && !login.endsWith("[bot]") ? `${login}[bot]` : login, isApp };
}
