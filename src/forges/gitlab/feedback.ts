import * as z from "zod";
import type { FailedJob, Feedback } from "../forge.js";
import { type Rest, textOrNone } from "../rest.js";
import { authorOf, gitlabComment, gitlabUserSchema, noteSchema, projectPath } from "./api.js";

const pipelineSchema = z.object({ id: z.number(), project_id: z.number() });
type Pipeline = z.infer<typeof pipelineSchema>;
const jobSchema = z.object({
  id: z.number(),
  name: z.string(),
  allow_failure: z.boolean(),
  failure_reason: textOrNone,
});
const bridgeSchema = jobSchema.extend({ downstream_pipeline: pipelineSchema.nullish() });
const reviewerSchema = z.object({ user: gitlabUserSchema, state: z.string() });

/** GitLab nests child pipelines two deep. */
const MOST_NESTING = 2;

export async function gitlabFeedback(api: Rest, request: string): Promise<Feedback> {
  const [discussions, reviewers, { head_pipeline }] = await Promise.all([
    api.filteredList("read the threads", `${request}/discussions`, z.object({ notes: z.array(noteSchema) })),
    api.get("read the reviewers", `${request}/reviewers`, z.array(reviewerSchema)),
    api.get("read the pipeline", request, z.object({ head_pipeline: pipelineSchema.nullish() })),
  ]);
  const talks = discussions.map(({ notes }) => notes.filter(({ system }) => !system));
  return {
    changeRequests: reviewers
      .filter(({ state }) => state === "requested_changes")
      .map(({ user }) => ({ ...authorOf(user), at: "", text: "" })),
    threads: talks
      .filter((notes) => notes.some(({ resolvable, resolved }) => resolvable && !resolved))
      .map((notes) => {
        const position = notes[0]?.position;
        return {
          file: position?.new_path,
          line: position?.new_line ?? position?.old_line ?? undefined,
          comments: notes.map(gitlabComment),
        };
      }),
    remarks: talks
      .flat()
      .filter(({ resolvable }) => !resolvable)
      .map(gitlabComment)
      .filter(({ account }) => !account?.isApp),
    jobs: head_pipeline ? await failedJobs(api, head_pipeline) : [],
  };
}

async function failedJobs(api: Rest, pipeline: Pipeline, depth = 0): Promise<FailedJob[]> {
  // The pipeline of a fork's merge request may run in either project.
  const project = projectPath(pipeline.project_id);
  const path = `${project}/pipelines/${pipeline.id}`;
  const [jobs, bridges] = await Promise.all([
    api.list("read the failed jobs", `${path}/jobs?scope=failed`, jobSchema),
    api.list("read the failed jobs", `${path}/bridges?scope=failed`, bridgeSchema),
  ]);
  const failed = jobs
    .filter((job) => !job.allow_failure)
    .map(
      ({ id, name, failure_reason }): FailedJob => ({
        name,
        summary: failure_reason === "script_failure" ? "" : failure_reason,
        readLog: (onLine) => api.lines("read the log", `${project}/jobs/${id}/trace`, onLine),
      }),
    );
  for (const { name, allow_failure, failure_reason, downstream_pipeline: child } of bridges) {
    if (allow_failure) continue;
    const isOurs = child?.project_id === pipeline.project_id && depth < MOST_NESTING;
    failed.push(...(isOurs ? await failedJobs(api, child, depth + 1) : [{ name, summary: failure_reason }]));
  }
  return failed;
}
