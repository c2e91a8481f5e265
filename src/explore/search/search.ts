import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../platform/paths.js";
import { CstError } from "../../text/errors.js";
import { plural } from "../../text/text.js";
import { conversationFiles } from "../catalog/sessions.js";
import type { SessionSummary } from "../usage/sessions.js";
import { hitsIn, type SearchQuery, type SessionHits } from "./hits.js";

const LONGEST_QUERY = 1000;
const BYTES_PER_THREAD = 32e6;
const MOST_THREADS = 8;

/** The first `limit` sessions that hold a text, in the order given. */
export async function searchSessions(
  sessions: SessionSummary[],
  request: SearchQuery,
  limit: number,
  signal?: AbortSignal,
) {
  if (request.query.trim() === "" || request.query.length > LONGEST_QUERY) {
    throw new CstError(
      "query-invalid",
      `The text to look for must have 1 to ${LONGEST_QUERY} characters.`,
      'For example: cst explore search "rate limit"',
    );
  }
  const results: SessionHits[] = [];
  let [next, matched] = [0, 0];
  const work = async (search: (paths: string[]) => Promise<SessionHits>) => {
    while (next < sessions.length && matched < limit && !signal?.aborted) {
      const index = next++;
      results[index] = await search(conversationFiles(sessions[index] as SessionSummary));
      if (results[index].matches > 0) matched++;
    }
  };
  const workers = startWorkers(sessions, request);
  const askWorker = (worker: Worker) => async (paths: string[]) => {
    worker.postMessage(paths);
    return (await once(worker, "message"))[0] as SessionHits;
  };
  try {
    await Promise.all(
      (workers.length > 0 ? workers.map(askWorker) : [(paths: string[]) => hitsIn(paths, request)]).map(work),
    );
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  const found = results.flatMap(({ matches, hits }, index) =>
    matches > 0 ? [{ session: sessions[index] as SessionSummary, matches, hits }] : [],
  );
  const malformed = results.reduce((total, result) => total + result.malformed, 0);
  return {
    found: found.slice(0, limit),
    /** Whether the limit left sessions unsearched. */
    more: found.length > limit || next < sessions.length,
    warnings: [
      ...results.flatMap(({ unreadable }) => unreadable),
      ...(malformed > 0 ? [`Skipped ${plural(malformed, "damaged line")} that may hold the text.`] : []),
    ],
  };
}

/** None when starting them would take longer than it saves. */
function startWorkers(sessions: SessionSummary[], workerData: SearchQuery): Worker[] {
  const bytes = sessions.flatMap(({ files }) => files).reduce((total, { size }) => total + size, 0);
  const worthwhile = Math.floor(bytes / BYTES_PER_THREAD);
  const length = Math.min(worthwhile, availableParallelism(), MOST_THREADS, sessions.length);
  if (length < 2) return [];
  return Array.from({ length }, () => new Worker(packagePath("dist", "search-worker.cjs"), { workerData }));
}
