import * as z from "zod";
import { CstError, tolerating } from "../../text/errors.js";
import { parseAddress } from "../address.js";
import type { Comment, TicketAddress, TicketContent } from "../forge.js";
import { type Rest, textOrNone } from "../rest.js";
import { commentSchema, githubApi, githubComment } from "./api.js";

const issueSchema = z.object({
  html_url: z.string(),
  title: z.string(),
  body: textOrNone,
  state: z.string(),
  labels: z.array(z.object({ name: z.string() })).default([]),
  pull_request: z.unknown().optional(),
});

const repositorySchema = z.object({ full_name: z.string(), private: z.boolean().optional() });

export async function readGithubIssue(address: TicketAddress, signal?: AbortSignal): Promise<TicketContent> {
  const api = githubApi(address.site, signal);
  const name = `${address.path}#${address.number}`;
  const path = `repos/${address.path}/issues/${address.number}`;
  const issue = await api.get(`read issue ${name}`, path, issueSchema);
  if (issue.pull_request) {
    throw new CstError(
      "not-a-ticket",
      `${name} is a pull request, not an issue.`,
      "Give an issue's number. To act on a run's review comments: cst compose resume --feedback",
    );
  }
  const [comments, readers] = await Promise.all([
    api.list(`read the comments on ${name}`, `${path}/comments`, commentSchema),
    readersOf(api, address.path, issue.html_url),
  ]);
  return {
    ticket: { ...address, url: issue.html_url, title: issue.title, ...readers },
    facts: { State: issue.state, Labels: issue.labels.map((label) => label.name).join(", ") },
    parts: [["Description", issue.body]],
    comments: comments.map(toMarkedComment),
  };
}

/** gh follows the redirect of an issue that was moved, so the issue need not be in the repository that was asked. */
async function readersOf(api: Rest, asked: string, issueUrl: string) {
  const read = (path: string) => api.get(`read the repository ${path}`, `repos/${path}`, repositorySchema);
  // The answer has the current name of a repository that was renamed.
  const repository = await read(asked);
  const home = parseAddress(issueUrl)?.segments.slice(0, 2).join("/") ?? "";
  const isMoved = home.toLowerCase() !== repository.full_name.toLowerCase();
  const found = isMoved ? await read(home).catch(tolerating()) : repository;
  // An internal repository counts as private here.
  const isPublic = found?.private === false;
  return { confidential: isMoved && !isPublic, public: isPublic };
}

/** Anyone can comment in a public repository, so the reader is told who has no part in it. */
function toMarkedComment(given: z.infer<typeof commentSchema>): Comment {
  const comment = githubComment(given);
  const isOutsider = /^(NONE|FIRST_TIME)/.test(given.author_association ?? "") && !comment.account?.isApp;
  return isOutsider ? { ...comment, author: `${comment.author} (outside the project)` } : comment;
}
