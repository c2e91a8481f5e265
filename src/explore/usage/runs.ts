import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { runSchema } from "../../runs/schema.js";
import { hasCode, messageOf } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import type { Ledger } from "../ledger/ledger.js";
import { projectOf } from "../ledger/projects.js";
import { ownerAt } from "../ledger/rows.js";
import { type Filter, select } from "./filter.js";
import { groupRequests, roundUsd, splitByModel } from "./totals.js";

export type RunUsage = ReturnType<typeof summariseRuns>;
export type RunRow = RunUsage["rows"][number];

const recordSchema = runSchema.pick({
  version: true,
  id: true,
  title: true,
  createdAt: true,
  calls: true,
  ending: true,
});

/** The runs of every known repository, oldest first. A session without a transcript counts as its run recorded it. */
export function summariseRuns(ledger: Ledger, filter: Filter = {}) {
  const { has, hasTime, hasProject } = select(ledger, filter);
  const logged = new Set<string | undefined>();
  const groups = groupRequests(ledger, (at) => {
    const session = ledger.sessions[ownerAt(ledger.rows, at)]?.id;
    logged.add(session);
    return has(at) ? session : undefined;
  });
  const warnings: string[] = [];
  const rows = ledger.repositories
    .map((repository) => ({ repository, project: projectOf("", repository) }))
    .filter(({ project }) => hasProject(project))
    .flatMap(({ repository, project }) =>
      readRuns(repository, warnings).flatMap(({ id, title, createdAt, calls, ending }) => {
        const sessions = [...new Set(calls.map(({ session }) => session))];
        const unlogged = calls.filter(
          ({ session, startedAt }) =>
            !logged.has(session) && hasTime(Date.parse(startedAt)) && !filter.session,
        );
        const parts = [
          ...sessions.flatMap((session) => groups.get(session)?.totals.models ?? []),
          ...unlogged.map(({ model, spend }) => ({ model, ...spend })),
        ];
        if (parts.length === 0 && (filter.session || !hasTime(Date.parse(createdAt)))) return [];
        // A run has no ending while it works, nor after it was killed.
        const outcome = ending?.outcome ?? ("unfinished" as const);
        return [{ key: id, title, project, createdAt, outcome, sessions, ...splitByModel(parts) }];
      }),
    )
    .sort((a, b) => (a.createdAt < b.createdAt ? -1 : 1));
  const totals = splitByModel(rows.flatMap(({ models }) => models));
  const verified = rows.filter(({ outcome }) => outcome === "verified").length;
  // This spreads the cost of every run, failed ones too, over the verified ones.
  const costPerVerifiedUsd = verified > 0 ? roundUsd(totals.costUsd / verified) : null;
  return { totals: { ...totals, runs: rows.length, verified, costPerVerifiedUsd }, rows, warnings };
}

/** Only reads: a report must not move the files of a repository that the user is not even in. */
function readRuns(repository: string, warnings: string[]): z.infer<typeof recordSchema>[] {
  const attempt = <T>(path: string, read: (path: string) => T[]): T[] => {
    try {
      return read(path);
    } catch (error) {
      if (!hasCode(error, "ENOENT", "ENOTDIR")) warnings.push(`Skipped ${path}: ${messageOf(error)}.`);
      return [];
    }
  };
  const runs = ["archive/runs", "runs"]
    .flatMap((folder) =>
      attempt(join(repository, "cst", folder), (path) =>
        readdirSync(path).map((id) => join(path, id, "run.json")),
      ),
    )
    .flatMap((file) =>
      attempt(file, (path) => {
        const { data } = recordSchema.safeParse(parseJson(readFileSync(path, "utf8")));
        if (!data) throw new Error("it is damaged, or a newer cst wrote it");
        return [data];
      }),
    );
  // A run that is being archived can be in both folders for a moment.
  return [...new Map(runs.map((run) => [`${run.id} ${run.createdAt}`, run])).values()];
}
