import * as z from "zod";
import type { ForgeApi, PullRequest, Remotes } from "../forge.js";
import { textOrNone } from "../rest.js";
import { mayWriteOnGitlab } from "./access.js";
import { gitlabApi, projectPath } from "./api.js";
import { gitlabFeedback } from "./feedback.js";

const requestSchema = z.object({
  iid: z.number(),
  web_url: z.string(),
  state: z.string(),
  title: z.string(),
  description: textOrNone,
  author: z.object({ id: z.number() }),
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.number().nullable(),
  sha: z.string().nullish(),
});

const projectSchema = z.object({ id: z.number(), web_url: z.string(), default_branch: textOrNone });

/** A merge request is a draft by its title. */
const DRAFT = /^(Draft:|\[Draft\]|\(Draft\))\s*/i;

export async function openGitlab(remotes: Remotes, signal?: AbortSignal): Promise<ForgeApi> {
  const api = gitlabApi(remotes.base.site, signal);
  // A public project answers anyone, so only this proves the login.
  const user = await api.get("tell who is logged in", "user", z.object({ id: z.number() }));
  const readProject = (path: string) => api.get(`read the project ${path}`, projectPath(path), projectSchema);
  const base = await readProject(remotes.base.path);
  const head = remotes.head.path === remotes.base.path ? base : await readProject(remotes.head.path);
  const requests = `${projectPath(base.id)}/merge_requests`;
  const listOpen = async (filter: Record<string, string>) => {
    const query = new URLSearchParams({ state: "opened", ...filter });
    const all = await api.list("list merge requests", `${requests}?${query}`, requestSchema);
    return all.filter((request) => request.source_project_id === head.id);
  };

  return {
    url: base.web_url,
    defaultBranch: base.default_branch,
    descriptionLimit: 1_000_000,
    pullRequest: async (number) =>
      toPullRequest(await api.get(`read merge request ${number}`, `${requests}/${number}`, requestSchema)),
    findByBranch: async (branch) => (await listOpen({ source_branch: branch })).map(toPullRequest).at(0),
    findOwn: async (marker) =>
      (await listOpen({ author_id: String(user.id) }))
        .filter(({ author, description }) => author.id === user.id && description.includes(marker))
        .map(toPullRequest)
        .at(0),
    async create({ title, body, branch, target }) {
      const fields = {
        title: `Draft: ${title.replace(DRAFT, "")}`,
        description: body,
        source_branch: branch,
        target_branch: target,
        target_project_id: base.id,
      };
      const path = `${projectPath(head.id)}/merge_requests`;
      return toPullRequest(await api.send("open the merge request", ["POST", path], fields, requestSchema));
    },
    async update({ number, title: earlier }, { title, body }) {
      const prefix = DRAFT.exec(earlier)?.[0] ?? "";
      const fields = { title: title && prefix + title.replace(DRAFT, ""), description: body };
      const path = `${requests}/${number}`;
      await api.send(`update merge request ${number}`, ["PUT", path], fields, requestSchema);
    },
    feedback: ({ number }) => gitlabFeedback(api, `${requests}/${number}`),
    mayWrite: (account) => mayWriteOnGitlab(api, [base.id, head.id], account),
  };
}

function toPullRequest(request: z.infer<typeof requestSchema>): PullRequest {
  const { state } = request;
  return {
    number: request.iid,
    url: request.web_url,
    branch: request.source_branch,
    target: request.target_branch,
    state: state === "merged" || state === "closed" ? state : "open",
    title: request.title,
    body: request.description,
    commit: request.sha ?? undefined,
  };
}
