import * as z from "zod";
import type { TicketAddress, TicketContent } from "../forge.js";
import { textOrNone } from "../rest.js";
import { gitlabApi, gitlabComment, noteSchema, projectPath } from "./api.js";

const issueSchema = z.object({
  web_url: z.string(),
  title: z.string(),
  description: textOrNone,
  state: z.string(),
  labels: z.array(z.string()).default([]),
  confidential: z.boolean(),
});

const projectSchema = z.object({
  visibility: textOrNone,
  /** `enabled` for all who can see the project, or `private` for its members. Absent for a reader with no login. */
  issues_access_level: textOrNone,
  repository_access_level: textOrNone,
});

export async function readGitlabIssue(address: TicketAddress, signal?: AbortSignal): Promise<TicketContent> {
  const api = gitlabApi(address.site, signal);
  const name = `${address.path}#${address.number}`;
  const path = `${projectPath(address.path)}/issues/${address.number}`;
  const issue = await api.get(`read issue ${name}`, path, issueSchema);
  const [notes, project] = await Promise.all([
    api.filteredList(`read the comments on ${name}`, `${path}/notes?sort=asc`, noteSchema),
    api.get(`read the project ${address.path}`, projectPath(address.path), projectSchema),
  ]);
  const isForMembers = project.issues_access_level === "private";
  const isCodeForMembers = project.visibility === "private" || project.repository_access_level === "private";
  const readers = {
    confidential: issue.confidential || (isForMembers && !isCodeForMembers),
    public: project.visibility === "public" && !isForMembers && !issue.confidential,
  };
  return {
    ticket: { ...address, url: issue.web_url, title: issue.title, ...readers },
    facts: { State: issue.state, Labels: issue.labels.join(", ") },
    parts: [["Description", issue.description]],
    comments: notes.filter(({ system }) => !system).map(gitlabComment),
  };
}
