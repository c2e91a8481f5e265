import { succeeded } from "../evidence/outcome.js";
import { verdictOn } from "./evidence.js";
import type { Ending, Run } from "./schema.js";

/** The command that a user most likely wants after this ending. */
export function nextCommand(run: Run, ending: Ending | undefined): string {
  if (!ending) return `cst compose logs ${run.id} --follow`;
  if (ending.next) return ending.next;
  if (succeeded(ending.outcome)) {
    if (run.inPlace) return "git status";
    if (run.pullRequest?.commit === run.head) return `cst compose resume ${run.id} --feedback`;
    if (run.pullRequest) return `cst sandbox pr ${run.sandbox.name}`;
    const verb = run.head === run.base.commit ? "status" : ending.outcome === "verified" ? "merge" : "diff";
    return `cst sandbox ${verb} ${run.sandbox.name}`;
  }
  const resume = `cst compose resume ${run.id}`;
  const { maxCost, maxTimeMs, maxIterations } = run.limits;
  switch (ending.code) {
    case "cost-limit":
      return `${resume} --max-cost ${Math.ceil(maxCost * 2)}`;
    case "time-limit":
      return `${resume} --max-time ${Math.ceil(maxTimeMs / 60_000) * 2}m`;
    case "round-limit":
      return `${resume} --max-iterations ${maxIterations + 2}`;
    case "usage-limit":
      return `${resume} --wait`;
    case "extra-usage":
      return `${resume} ${ending.resetsAt ? "--wait" : "--allow-extra-usage"}`;
    case "approval":
      return `${resume} --approve`;
    case "not-approved":
    case "question":
    case "stalled":
    case "no-change":
      return `${resume} --message "<what to do>"`;
    default: {
      const objections = run.rounds.slice(-1).flatMap((round) => verdictOn(run, round).objections);
      const toAccept = objections.find(({ code, level }) => code === ending.code && level === "decide");
      return [resume, ...(toAccept?.flags ?? [])].join(" ");
    }
  }
}
