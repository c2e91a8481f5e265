import * as z from "zod";
import type { FailedJob } from "../forge.js";
import { textOrNone } from "../rest.js";
import { accountOf, identitySchema } from "./access.js";
import type { Az, AzureRepository } from "./az.js";

const position = z.object({ line: z.number() }).nullish();

const threadSchema = z.object({
  status: textOrNone,
  isDeleted: z.boolean().nullish(),
  threadContext: z
    .object({ filePath: textOrNone, rightFileStart: position, leftFileStart: position })
    .nullish(),
  comments: z.array(
    z.object({
      author: identitySchema,
      content: textOrNone,
      publishedDate: z.string(),
      commentType: textOrNone,
      isDeleted: z.boolean().nullish(),
    }),
  ),
});

const policySchema = z.object({
  status: textOrNone,
  context: z.object({ buildId: z.number().nullish(), buildDefinitionName: textOrNone }).nullish(),
});

const recordSchema = z.object({
  type: z.string(),
  name: z.string(),
  result: textOrNone,
  log: z.object({ id: z.number() }).nullish(),
  issues: z.array(z.object({ type: z.string(), message: textOrNone })).nullish(),
});

export async function azureFeedback(az: Az, { project, repository }: AzureRepository, id: number) {
  const route = { project, repositoryId: repository, pullRequestId: id };
  const request = { area: "git", resource: "pullRequestThreads", route };
  const [threads, policies] = await Promise.all([
    az.invoke("read the threads", request, z.object({ value: z.array(threadSchema) })),
    az.run("read the policies", "repos pr policy list", { id }, z.array(policySchema)),
  ]);
  const jobs: FailedJob[] = [];
  for (const { status, context } of policies) {
    if (status !== "rejected" || !context?.buildId) continue;
    jobs.push(...(await failedTasks(az, { project, buildId: context.buildId }, context.buildDefinitionName)));
  }
  return {
    threads: threads.value
      .filter(({ status, isDeleted }) => !isDeleted && (status === "active" || status === "pending"))
      .map(({ threadContext: context, comments }) => ({
        file: context?.filePath.replace(/^\//, ""),
        line: (context?.rightFileStart ?? context?.leftFileStart)?.line,
        comments: comments
          .filter(({ commentType, isDeleted }) => commentType !== "system" && !isDeleted)
          .map(({ author, publishedDate, content }) => ({
            author: author.displayName,
            account: accountOf(author),
            at: publishedDate,
            text: content,
          })),
      })),
    jobs,
  };
}

type Build = { project: string; buildId: number };

async function failedTasks(az: Az, route: Build, pipeline: string): Promise<FailedJob[]> {
  // A build that never started, as with faulty YAML, has no timeline, and az then prints nothing.
  const timeline = await az.invoke(
    "read the failed build",
    { area: "build", resource: "timeline", route },
    z.object({ records: z.array(recordSchema) }).optional(),
  );
  const failed = timeline?.records.filter(({ type, result }) => type === "Task" && result === "failed") ?? [];
  if (failed.length === 0) return [{ name: pipeline || `Build ${route.buildId}` }];
  return failed.map(({ name, log, issues }) => ({
    name: pipeline ? `${pipeline}: ${name}` : name,
    summary: issues?.flatMap(({ type, message }) => (type === "error" ? [message] : [])).join("\n"),
    ...(log && {
      async readLog(onLine) {
        const request = { area: "build", resource: "logs", route: { ...route, logId: log.id } };
        const { value } = await az.invoke("read the log", request, z.object({ value: z.array(z.string()) }));
        for (const line of value) onLine(line);
      },
    }),
  }));
}
