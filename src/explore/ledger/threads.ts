import { availableParallelism } from "node:os";
import { packagePath } from "../../platform/paths.js";
import { type JobResult, type Queue, type ReadJob, runJob, workThrough } from "./jobs.js";

/** With less than this for each thread, starting one takes longer than it saves. */
const BYTES_PER_THREAD = 48e6;
const MOST_THREADS = 6;

/** Reads files on as many threads as pay off. Results come in the order of the jobs. */
export async function runJobs(jobs: ReadJob[]): Promise<JobResult[]> {
  const bytes = jobs.reduce((total, job) => total + job.bytes, 0);
  const threads = Math.min(
    Math.floor(bytes / BYTES_PER_THREAD),
    availableParallelism(),
    MOST_THREADS,
    jobs.length,
  );
  if (threads < 2) return jobs.map(runJob);
  const { Worker } = await import("node:worker_threads");
  const queue: Queue = { jobs, next: new Int32Array(new SharedArrayBuffer(4)) };
  const helpers = Array.from(
    { length: threads - 1 },
    () =>
      new Promise<ReturnType<typeof workThrough>>((resolve) => {
        new Worker(packagePath("dist", "ledger-worker.cjs"), { workerData: queue })
          .once("message", resolve)
          // What a failed thread took is read again below.
          .once("error", () => resolve([]));
      }),
  );
  const results = new Map([workThrough(queue), ...(await Promise.all(helpers))].flat());
  return jobs.map((job, index) => results.get(index) ?? runJob(job));
}
