import { hasCode, messageOf } from "../../text/errors.js";
import { readTranscript } from "./read-file.js";
import type { FileTally } from "./tally.js";

export interface ReadJob {
  path: string;
  /** How much there is to read. */
  bytes: number;
  earlier?: FileTally;
}

/** `failure` is absent for a file that was deleted in the meantime. */
export type JobResult = ReturnType<typeof readTranscript> | { failure?: string };

/** Jobs that several threads share; `next` holds the index of the first that none has taken. */
export interface Queue {
  jobs: ReadJob[];
  next: Int32Array;
}

export function workThrough({ jobs, next }: Queue): [index: number, result: JobResult][] {
  const results: [number, JobResult][] = [];
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const job = jobs[index];
    if (!job) return results;
    results.push([index, runJob(job)]);
  }
}

export function runJob({ path, earlier }: ReadJob): JobResult {
  try {
    return readTranscript(path, earlier);
  } catch (error) {
    return hasCode(error, "ENOENT") ? {} : { failure: messageOf(error) };
  }
}
