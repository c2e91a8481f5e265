import * as z from "zod";
import { type ForgeApi, MARKER, type PullRequest, type Remotes } from "../forge.js";
import { textOrNone } from "../rest.js";
import { accountOf, identitySchema, mayWriteOnAzure } from "./access.js";
import { Az } from "./az.js";
import { azureFeedback } from "./feedback.js";

const repositorySchema = z.object({
  id: z.string(),
  webUrl: z.string(),
  defaultBranch: textOrNone,
  project: z.object({ id: z.string() }),
});

const pullSchema = z.object({
  pullRequestId: z.number(),
  status: z.string(),
  title: z.string(),
  description: textOrNone,
  sourceRefName: z.string(),
  targetRefName: z.string(),
  lastMergeSourceCommit: z.object({ commitId: z.string() }).nullish(),
  forkSource: z.unknown().optional(),
  reviewers: z
    .array(identitySchema.extend({ vote: z.number(), isContainer: z.boolean().nullish() }))
    .nullish(),
  workItemRefs: z.array(z.object({ id: z.string() })).nullish(),
});
type Pull = z.infer<typeof pullSchema>;

const HEADS = "refs/heads/";

export async function openAzure({ base }: Remotes, signal?: AbortSignal): Promise<ForgeApi> {
  const az = new Az(base.site, signal);
  const [project, repository] = base.path.split("/");
  const purpose = `read the repository ${base.path}`;
  const found = await az.run(purpose, "repos show", { project, repository }, repositorySchema);
  const place = { project: found.project.id, repository: found.id };
  // az takes a second or more to start, so what it has just said is not asked again.
  const seen = new Map<number, Pull>();
  const read = async (id: number) => {
    const pull = await az.run(`read pull request ${id}`, "repos pr show", { id }, pullSchema);
    seen.set(id, pull);
    return pull;
  };
  const recall = async (id: number) => seen.get(id) ?? read(id);
  const toPullRequest = (pull: Pull): PullRequest => ({
    number: pull.pullRequestId,
    url: `${found.webUrl}/pullrequest/${pull.pullRequestId}`,
    branch: pull.sourceRefName.slice(HEADS.length),
    target: pull.targetRefName.slice(HEADS.length),
    state: pull.status === "active" ? "open" : pull.status === "completed" ? "merged" : "closed",
    title: pull.title,
    body: pull.description,
    commit: pull.lastMergeSourceCommit?.commitId,
  });
  const findOpen = async (filter: Record<string, string>, marker = "") => {
    const options = { ...place, status: "active", top: 1000, ...filter };
    const pulls = await az.run("list pull requests", "repos pr list", options, z.array(pullSchema));
    const own = pulls.filter(({ forkSource }) => !forkSource);
    const listed = own.find(({ description }) => description.includes(marker));
    for (const { pullRequestId } of listed ? [listed] : own.filter(mayHideMarker)) {
      const pull = await read(pullRequestId);
      if (pull.description.includes(marker)) return toPullRequest(pull);
    }
    return undefined;
  };

  return {
    url: found.webUrl,
    defaultBranch: found.defaultBranch.slice(HEADS.length),
    descriptionLimit: 4000,
    pullRequest: async (number) => toPullRequest(await read(number)),
    findByBranch: (branch) => findOpen({ "source-branch": HEADS + branch }),
    findOwn: (marker) => findOpen({ creator: "me" }, marker),
    async create({ title, body, branch, target, ticket }) {
      const branches = { "source-branch": HEADS + branch, "target-branch": HEADS + target };
      const options = {
        ...place,
        title,
        description: body,
        ...branches,
        "work-items": ticket,
        draft: "true",
      };
      return toPullRequest(await az.run("open the pull request", "repos pr create", options, pullSchema));
    },
    async update({ number: id }, { title, body, ticket }) {
      const change = { id, title, description: body };
      await az.run(`update pull request ${id}`, "repos pr update", change, z.unknown());
      if (ticket === undefined || (await recall(id)).workItemRefs?.some((item) => item.id === String(ticket)))
        return;
      const link = { id, "work-items": ticket };
      await az.run(`link work item ${ticket}`, "repos pr work-item add", link, z.unknown());
    },
    async feedback({ number }) {
      const [feedback, { reviewers }] = await Promise.all([azureFeedback(az, place, number), recall(number)]);
      // A group's vote repeats that of one of its members.
      const against = reviewers?.filter(({ vote, isContainer }) => vote < 0 && !isContainer) ?? [];
      const changeRequests = against.map((reviewer) => ({
        author: reviewer.displayName,
        account: accountOf(reviewer),
        at: "",
        text: "",
      }));
      return { ...feedback, changeRequests, remarks: [] };
    },
    mayWrite: (account) => mayWriteOnAzure(az, place, account),
  };
}

/** A list has only the first 400 characters of a description, and people may write above cst's part. */
function mayHideMarker({ sourceRefName, description }: Pull): boolean {
  return sourceRefName.startsWith(`${HEADS}cst/`) && !MARKER.test(description);
}
