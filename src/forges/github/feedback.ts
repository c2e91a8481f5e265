import * as z from "zod";
import { cliSaid } from "../cli.js";
import type { FailedJob, Thread } from "../forge.js";
import { type Rest, textOrNone } from "../rest.js";
import {
  commentSchema,
  githubComment,
  githubUserSchema,
  graphql,
  inPullRequest,
  isForbidden,
} from "./api.js";

const COMMENT_PAGE = `pageInfo { hasNextPage endCursor }
  nodes { author { login type: __typename } body createdAt state }`;

// REST does not say whether a thread is resolved.
const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 50, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved path line originalLine comments(first: 100) { ${COMMENT_PAGE} } }
    }
  } }
}`;

const REPLIES = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENT_PAGE} } } }
}`;

const ACTIONS = "github-actions";

const pageInfoSchema = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });

const commentPageSchema = z.object({
  pageInfo: pageInfoSchema.optional(),
  nodes: z.array(
    z.object({ author: githubUserSchema, body: z.string(), createdAt: z.string(), state: z.string() }),
  ),
});

const threadSchema = z.object({
  id: z.string().optional(),
  isResolved: z.boolean(),
  path: z.string(),
  line: z.number().nullable(),
  originalLine: z.number().nullable(),
  comments: commentPageSchema,
});

const threadPageSchema = inPullRequest(
  z.object({ reviewThreads: z.object({ pageInfo: pageInfoSchema, nodes: z.array(threadSchema) }) }),
);
const reviewSchema = commentSchema
  .omit({ created_at: true })
  .extend({ state: z.string(), submitted_at: textOrNone })
  .transform((review) => ({ ...review, created_at: review.submitted_at }));

const checkRunSchema = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  app: z.object({ slug: z.string().optional() }).nullish(),
  output: z.object({ title: textOrNone, summary: textOrNone }),
});

const statusSchema = z.object({ context: z.string(), state: z.string(), description: textOrNone });

export async function githubFeedback(api: Rest, path: string, number: number, commit: string) {
  const [threads, reviews, comments, jobs] = await Promise.all([
    openThreads(api, path, number),
    api.list("read the reviews", `repos/${path}/pulls/${number}/reviews`, reviewSchema),
    api.list("read the comments", `repos/${path}/issues/${number}/comments`, commentSchema),
    failedJobs(api, path, commit),
  ]);
  const verdicts = reviews.filter(({ state }) => /^(APPROVED|CHANGES_REQUESTED|DISMISSED)$/.test(state));
  const latest = new Map(verdicts.map((review) => [review.user?.login, review]));
  return {
    changeRequests: [...latest.values()]
      .filter(({ state }) => state === "CHANGES_REQUESTED")
      .map(githubComment),
    threads,
    remarks: [...comments, ...reviews.filter(({ state }) => state === "COMMENTED")]
      .filter(({ user }) => user?.type !== "Bot")
      .map(githubComment),
    jobs,
  };
}

async function openThreads(api: Rest, path: string, number: number): Promise<Thread[]> {
  const [owner, name] = path.split("/");
  const threads: Thread[] = [];
  const request = { query: THREADS, variables: { owner, name, number, after: null as string | null } };
  do {
    const page = await graphql(api, "read the review threads", request, threadPageSchema);
    const { nodes, pageInfo } = page.reviewThreads;
    for (const thread of nodes) if (!thread.isResolved) threads.push(await readThread(api, thread));
    request.variables.after = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  } while (request.variables.after);
  return threads;
}

async function readThread(api: Rest, thread: z.infer<typeof threadSchema>): Promise<Thread> {
  const { id, path, line, originalLine } = thread;
  let page = thread.comments;
  const nodes = [...page.nodes];
  while (page.pageInfo?.hasNextPage) {
    const request = { query: REPLIES, variables: { id, after: page.pageInfo.endCursor } };
    const schema = z.object({ node: z.object({ comments: commentPageSchema }) });
    page = (await graphql(api, "read a long thread", request, schema)).node.comments;
    nodes.push(...page.nodes);
  }
  return {
    file: path,
    line: line ?? originalLine ?? undefined,
    comments: nodes
      .filter(({ state }) => state !== "PENDING")
      .map(({ author, body, createdAt }) => githubComment({ user: author, body, created_at: createdAt })),
  };
}

async function failedJobs(api: Rest, path: string, commit: string): Promise<FailedJob[]> {
  const [runs, statuses] = await Promise.all([
    checkRuns(api, path, commit),
    api.list("read the statuses", `repos/${path}/commits/${commit}/status`, statusSchema, "statuses"),
  ]);
  return [
    ...runs
      .filter(({ conclusion }) => conclusion === "failure" || conclusion === "timed_out")
      .map(
        ({ id, name, app, output }): FailedJob => ({
          name,
          summary: `${output.title}\n${output.summary}`,
          // An Actions job has the id of its check run.
          ...(app?.slug === ACTIONS && {
            readLog: (onLine) => readLog(api, `repos/${path}/actions/jobs/${id}/logs`, onLine),
          }),
        }),
      ),
    ...statuses
      .filter(({ state }) => state === "failure" || state === "error")
      .map(({ context, description }) => ({ name: context, summary: description })),
  ];
}

/** A fine-grained token may be refused the checks of a private repository, yet see its Actions jobs. */
async function checkRuns(api: Rest, path: string, commit: string): Promise<z.infer<typeof checkRunSchema>[]> {
  const repo = `repos/${path}`;
  const checks = `${repo}/commits/${commit}/check-runs`;
  try {
    return await api.list("read the checks", checks, checkRunSchema, "check_runs");
  } catch (error) {
    if (!isForbidden(error)) throw error;
  }
  const workflows = `${repo}/actions/runs?head_sha=${commit}`;
  const runs = await api.list(
    "read the workflow runs",
    workflows,
    z.object({ id: z.number() }),
    "workflow_runs",
  );
  const jobSchema = checkRunSchema.pick({ id: true, name: true, conclusion: true });
  const jobs = await Promise.all(
    runs.map(({ id }) => api.list("read the jobs", `${repo}/actions/runs/${id}/jobs`, jobSchema, "jobs")),
  );
  return jobs.flat().map((job) => ({ ...job, app: { slug: ACTIONS }, output: { title: "", summary: "" } }));
}

/** A recent gh needs this flag to print a coloured log, and an older one rejects it. */
async function readLog(api: Rest, path: string, onLine: (line: string) => void): Promise<void> {
  try {
    await api.lines("read the log", path, onLine, ["--allow-escape-sequences"]);
  } catch (error) {
    if (!cliSaid(error, "unknown flag")) throw error;
    await api.lines("read the log", path, onLine);
  }
}
