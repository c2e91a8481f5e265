import * as z from "zod";
import type { ForgeApi, PullRequest, Remotes } from "../forge.js";
import { type Rest, textOrNone } from "../rest.js";
import { mayWriteOnGithub } from "./access.js";
import { githubApi, githubUserSchema, graphql, isForbidden } from "./api.js";
import { githubFeedback } from "./feedback.js";

const pullSchema = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  merged_at: z.string().nullish(),
  title: z.string(),
  body: textOrNone,
  head: z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  base: z.object({ ref: z.string() }),
});

const repositorySchema = z.object({
  id: z.number(),
  full_name: z.string(),
  html_url: z.string(),
  default_branch: z.string(),
  owner: z.object({ login: z.string() }),
});
const VIEWER = { query: "query { viewer { login } }", variables: {} };
const viewerSchema = z.object({ viewer: z.object({ login: z.string() }) });

const listedSchema = z.object({
  number: z.number(),
  body: textOrNone,
  user: githubUserSchema,
  pull_request: z.unknown().optional(),
});

export async function openGithub(remotes: Remotes, signal?: AbortSignal): Promise<ForgeApi> {
  const api = githubApi(remotes.base.site, signal);
  const readRepository = (path: string) =>
    api.get(`read the repository ${path}`, `repos/${path}`, repositorySchema);
  // The names in the answers are the current ones, where a remote may still have an old one.
  const base = await readRepository(remotes.base.path);
  const head = remotes.head.path === remotes.base.path ? base : await readRepository(remotes.head.path);
  const repo = `repos/${base.full_name}`;
  const read = (number: number) =>
    api.get(`read pull request ${number}`, `${repo}/pulls/${number}`, pullSchema);
  const isFromHead = (pull: z.infer<typeof pullSchema>) => pull.head.repo?.id === head.id;

  return {
    url: base.html_url,
    defaultBranch: base.default_branch,
    descriptionLimit: 65_536,
    pullRequest: async (number) => toPullRequest(await read(number)),
    async findByBranch(branch) {
      const query = new URLSearchParams({ state: "open", head: `${head.owner.login}:${branch}` });
      const pulls = await api.list("list pull requests", `${repo}/pulls?${query}`, pullSchema);
      const found = pulls.find((pull) => isFromHead(pull) && pull.head.ref === branch);
      return found && toPullRequest(found);
    },
    async findOwn(marker) {
      // `GET /user` refuses the token of a workflow or an app.
      const { viewer } = await graphql(api, "tell who is logged in", VIEWER, viewerSchema);
      for (const item of await listOpen(api, repo, viewer.login)) {
        if (item.user?.login !== viewer.login || !item.body.includes(marker)) continue;
        const pull = await read(item.number);
        if (isFromHead(pull)) return toPullRequest(pull);
      }
      return undefined;
    },
    async create({ title, body, branch, target }) {
      const source = {
        head: `${head.owner.login}:${branch}`,
        ...(head !== base && { head_repo: head.full_name }),
      };
      const fields = { title, body, ...source, base: target, draft: true, maintainer_can_modify: false };
      const pull = await api.send("open the pull request", ["POST", `${repo}/pulls`], fields, pullSchema);
      return toPullRequest(pull);
    },
    async update({ number }, { title, body }) {
      const path = `${repo}/pulls/${number}`;
      await api.send(`update pull request ${number}`, ["PATCH", path], { title, body }, pullSchema);
    },
    feedback: ({ number }, commit) => githubFeedback(api, base.full_name, number, commit),
    mayWrite: (account, number) =>
      mayWriteOnGithub(api, { base: base.full_name, head: head.full_name }, number, account),
  };
}

/** Open pull requests, among them all of `creator`'s. */
async function listOpen(api: Rest, repo: string, creator: string) {
  const purpose = "list your pull requests";
  try {
    // Only the list of issues, which has pull requests too, can be narrowed to an author. Search lags behind.
    const query = new URLSearchParams({ state: "open", creator });
    const issues = await api.list(purpose, `${repo}/issues?${query}`, listedSchema);
    return issues.filter((issue) => issue.pull_request);
  } catch (error) {
    // A token that may open pull requests need have no right to issues.
    if (!isForbidden(error)) throw error;
    return api.list(purpose, `${repo}/pulls?state=open`, listedSchema);
  }
}

function toPullRequest(pull: z.infer<typeof pullSchema>): PullRequest {
  return {
    number: pull.number,
    url: pull.html_url,
    branch: pull.head.ref,
    target: pull.base.ref,
    state: pull.merged_at ? "merged" : pull.state,
    title: pull.title,
    body: pull.body,
    commit: pull.head.sha,
  };
}
