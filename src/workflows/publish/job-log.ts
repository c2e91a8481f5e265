import { stripVTControlCharacters } from "node:util";
import type { FailedJob, JobLogFormat } from "../../forges/forge.js";
import { Excerpt } from "../../verify/results/excerpt.js";

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z (\d\d[OE][ +])?/;

/** What explains a CI job's failure: the failed step, without the runner's set-up and clean-up. */
export async function logExcerpt(
  readLog: NonNullable<FailedJob["readLog"]>,
  { stepStart, stepFailed, nextStep, noise }: JobLogFormat,
): Promise<string> {
  // Where a job in a container finds the code; paths below it are shown as relative.
  const fresh = () => new Excerpt("/github/workspace");
  let excerpt = fresh();
  let phase: "running" | "failed" | "over" = "running";
  await readLog((raw) => {
    if (phase === "over") return;
    const line = stripVTControlCharacters(raw).replace(TIMESTAMP, "");
    if (phase === "running" && stepStart?.test(line)) excerpt = fresh();
    if (stepFailed?.test(line)) phase = "failed";
    if (phase === "failed" && nextStep?.test(line)) phase = "over";
    else excerpt.line(line.replace(noise, ""));
  });
  return excerpt.toString();
}
