import * as z from "zod";
import { tolerating } from "../../text/errors.js";
import type { Account } from "../forge.js";
import type { Rest } from "../rest.js";
import { githubUserSchema, graphql, inPullRequest, isForbidden } from "./api.js";

const REVIEWERS = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviews(last: 100) { nodes { author { login } authorCanPushToRepository } }
  } }
}`;

const reviewSchema = z.object({ author: githubUserSchema, authorCanPushToRepository: z.boolean() });
const reviewersSchema = inPullRequest(z.object({ reviews: z.object({ nodes: z.array(reviewSchema) }) }));

/** Whether an account may push to the repository at `base`, or to the fork at `head` that holds the branch. */
export async function mayWriteOnGithub(
  api: Rest,
  { base, head }: Record<"base" | "head", string>,
  number: number,
  { id: login, isApp }: Account,
): Promise<boolean> {
  // An app can comment under its own name only where it is installed.
  if (isApp) return true;
  if (head !== base && (await mayPush(api, head, login))) return true;
  try {
    return await mayPush(api, base, login);
  } catch (error) {
    if (!isForbidden(error)) throw error;
    // Only those who may push can read permissions. A fork's contributor can still learn them from the reviews.
    const [owner, name] = base.split("/");
    const request = { query: REVIEWERS, variables: { owner, name, number } };
    const { reviews } = await graphql(api, "read the reviewers' access", request, reviewersSchema);
    const review = reviews.nodes.find(({ author }) => author?.login === login);
    if (!review) throw error;
    return review.authorCanPushToRepository;
  }
}

async function mayPush(api: Rest, path: string, login: string): Promise<boolean> {
  const resource = `repos/${path}/collaborators/${encodeURIComponent(login)}/permission`;
  const access = await api
    .get(`read the access of ${login}`, resource, z.object({ permission: z.string() }))
    .catch(tolerating("forge-not-found"));
  // This field gives a maintainer as "write", and someone who may only triage as "read".
  return access?.permission === "admin" || access?.permission === "write";
}
