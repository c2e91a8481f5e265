import { resolve } from "node:path";
import { expandTilde } from "../../platform/paths.js";
import { CstError } from "../../text/errors.js";
import { pickByPrefix } from "../../text/pick-by-prefix.js";
import { someOf } from "../../text/text.js";
import type { Ledger } from "../ledger/ledger.js";
import { checkoutAround, projectOf } from "../ledger/projects.js";
import { ownerAt, timeAt } from "../ledger/rows.js";
import { Calendar } from "./calendar.js";

export interface Filter {
  /** An IANA name; the machine's zone when absent. */
  timezone?: string;
  /** The first and last day, both included. */
  since?: string;
  until?: string;
  /** A project's folder, its name, or part of either. */
  project?: string;
  /** A session's id, or a unique prefix of it. */
  session?: string;
}

/** The dates of a filter. It throws for bad ones, so it can be called before any transcript is read. */
export function periodOf({ timezone, since, until }: Filter) {
  const calendar = new Calendar(timezone);
  if (since === undefined && until === undefined) return { calendar, hasTime: (_: number) => true };
  const first = since === undefined ? Number.NEGATIVE_INFINITY : calendar.parseDay(since);
  const last = until === undefined ? Number.POSITIVE_INFINITY : calendar.parseDay(until);
  if (first > last) {
    throw new CstError(
      "date-invalid",
      `The period starts (${since}) after it ends (${until}).`,
      "Swap the two dates.",
    );
  }
  const hasTime = (time: number) => calendar.dayOf(time) >= first && calendar.dayOf(time) <= last;
  return { calendar, hasTime };
}

export function select({ rows, sessions, repositories }: Ledger, filter: Filter) {
  const { calendar, hasTime } = periodOf(filter);
  const known = () => [
    ...sessions.map(({ project }) => project),
    ...repositories.map((path) => projectOf("", path)),
  ];
  const projects =
    filter.project === undefined ? undefined : matchProjects(filter.project, [...new Set(known())]);
  const hasProject = (project: string) => projects?.includes(project) ?? true;
  const ids = sessions.map(({ id }) => id);
  const session =
    filter.session === undefined
      ? undefined
      : pickByPrefix(filter.session, ids, "session", "cst explore list");
  const wanted = sessions.map(({ id, project }) => hasProject(project) && id === (session ?? id));
  /** Whether the request in this row of the ledger passes every filter. */
  const has = (at: number) => wanted[ownerAt(rows, at)] === true && hasTime(timeAt(rows, at));
  return { calendar, hasTime, hasProject, has };
}

/** The projects that the closest kind of match gives. */
function matchProjects(typed: string, projects: string[]): string[] {
  // The table prints `~/`, and no shell expands it in `--project=~/shop`.
  const query = expandTilde(typed);
  const lower = query.toLowerCase().replace(/(?<=.)[/\\]+$/, "");
  const isPath = /^(\.\.?([/\\]|$)|[/\\])/.test(query);
  const folder = isPath ? projectOf(resolve(query), checkoutAround(resolve(query))?.repository) : undefined;
  const matches = [
    (project: string) => project === query,
    (project: string) => project === folder,
    (project: string) => project.toLowerCase().split(/[/\\]/).at(-1) === lower,
    (project: string) => !isPath && project.toLowerCase().includes(lower),
  ]
    .map((test) => projects.filter(test))
    .find((found) => found.length > 0);
  if (matches) return matches;
  throw new CstError(
    "project-missing",
    `No project matches "${query}"${projects.length > 0 ? ` among ${someOf(projects, 3)}` : ""}.`,
    "List them: cst explore usage --by project",
  );
}
