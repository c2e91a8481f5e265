import { stripVTControlCharacters } from "node:util";
import type { FailedJob } from "../../forges/forge.js";
import { Excerpt } from "../../verify/results/excerpt.js";

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z (\d\d[OE][ +])?/;
const STEP_START = /^##\[group\]Run |section_start:\d+:(step|build)_script/;
const STEP_FAILED = /^##\[error\]|section_end:\d+:(step|build)_script/;
const LATER_STEP = /^##\[group\]Run |^Post job cleanup|section_start:/;
const MARKUP = /section_(start|end):\d+:\S+|^##\[(group|endgroup|section)\]/g;
const RUNNER_FOLDER = /\/home\/runner\/work\/[^/\s]+\/[^/\s]+\/|\/home\/vsts\/work\/\d+\/s\//g;

/** What explains a CI job's failure: the failed step, without the runner's set-up and clean-up. */
export async function logExcerpt(readLog: NonNullable<FailedJob["readLog"]>): Promise<string> {
  const fresh = () => new Excerpt("/github/workspace");
  let excerpt = fresh();
  let phase: "running" | "failed" | "over" = "running";
  await readLog((raw) => {
    if (phase === "over") return;
    const line = stripVTControlCharacters(raw).replace(TIMESTAMP, "");
    if (phase === "running" && STEP_START.test(line)) excerpt = fresh();
    if (STEP_FAILED.test(line)) phase = "failed";
    if (phase === "failed" && LATER_STEP.test(line)) phase = "over";
    else excerpt.line(line.replace(MARKUP, "").replace(RUNNER_FOLDER, ""));
  });
  return excerpt.toString();
}
