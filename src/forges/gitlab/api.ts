import * as z from "zod";
import type { Comment } from "../forge.js";
import { Rest, textOrNone } from "../rest.js";

export function gitlabApi(site: string, signal: AbortSignal | undefined): Rest {
  const { host } = new URL(site);
  return new Rest({
    program: "glab",
    site,
    // Unlike --hostname, GITLAB_HOST may have a port.
    env: { GITLAB_HOST: host, GLAB_CHECK_UPDATE: "false" },
    install: "Install the GitLab CLI (https://gitlab.com/gitlab-org/cli), then: glab auth login",
    login: `Log in: glab auth login --hostname ${host}\nOn a CI runner, set GITLAB_TOKEN to a token with the api scope.`,
    says: { loggedOut: /auth login|_TOKEN environment variable/i },
    signal,
  });
}

export function projectPath(project: string | number): string {
  return `projects/${encodeURIComponent(project)}`;
}

export const gitlabUserSchema = z.object({ id: z.number(), username: z.string() });

/** The names that GitLab gives to the users of access tokens and to service accounts. */
const BOT = /^((project|group)_\d+_bot|service_account_)/;

export function authorOf({ id, username }: z.infer<typeof gitlabUserSchema>) {
  return { author: username, account: { id: String(id), isApp: BOT.test(username) } };
}

export const noteSchema = z.object({
  author: gitlabUserSchema,
  body: textOrNone,
  created_at: z.string(),
  /** GitLab's own notes, such as "changed the description". */
  system: z.boolean(),
  internal: z.boolean().nullish(),
  /** What older servers call `internal`. */
  confidential: z.boolean().nullish(),
  resolvable: z.boolean().nullish(),
  resolved: z.boolean().nullish(),
  position: z
    .object({ new_path: textOrNone, new_line: z.number().nullish(), old_line: z.number().nullish() })
    .nullish(),
});

export function gitlabComment(note: z.infer<typeof noteSchema>): Comment {
  const internal = Boolean(note.internal || note.confidential);
  return { ...authorOf(note.author), at: note.created_at, text: note.body, internal };
}
