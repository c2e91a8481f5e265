import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { answer } from "../../../src/claude/scripted-model.js";
import { parseHandoff } from "../../../src/handoff/format/read.js";
import { renderHandoff } from "../../../src/handoff/format/write.js";
import { agents, scenario } from "../../helpers/agents.js";

export const HANDOFF = ".cst/work/handoff.md";
export const BUG = "add gives the difference of its arguments";
export const CAUSE = "add.js subtracts where it should add.";

export const diagnosis = (fields = {}) => [
  answer({ status: "done", summary: "Found.", diagnosis: CAUSE, files: ["add.js — use +"], ...fields }),
];

/** The broken project with a quick check. `diagnoses` answers the read-only roles, one reply a request. */
export async function project({ diagnoses = [], ...script } = {} as Record<string, never>, files = {}) {
  const others = agents(script);
  const isDiagnosis = (request) => request.raw.includes('"other_issues"');
  const w = await scenario(
    (request) => {
      if (!isDiagnosis(request)) return others(request);
      const reply = diagnoses.shift() ?? diagnosis();
      return typeof reply === "function" ? reply(request) : reply;
    },
    { ".cst/config.json": { checks: ["node --test"] }, ...files },
  );
  const texts = (folder) =>
    existsSync(join(w.root, folder))
      ? readdirSync(join(w.root, folder))
          .filter((name) => name.endsWith(".md"))
          .map((name) => readFileSync(join(w.root, folder, name), "utf8"))
      : [];
  return {
    ...w,
    handoff: (...args) => w.cstJson(["handoff", ...args]),
    /** Writes a handoff as a person would have left it. */
    stand(status, sections = {}) {
      const all = { status, bug: BUG, rootCause: CAUSE, files: "- `add.js`", ...sections };
      w.write({
        ".cst/work/.gitignore": "*\n",
        [HANDOFF]: renderHandoff("project", "main", "2026-03-17", all),
      });
    },
    edit: (from, to) => w.write({ [HANDOFF]: w.read(HANDOFF).replace(from, to) }),
    now: () => parseHandoff(w.read(HANDOFF)),
    exists: (name) => existsSync(join(w.root, name)),
    archives: () => texts(".git/cst/archive/handoffs"),
    skills: () => texts(".cst/skills"),
    diagnosing: () => w.requests.filter(isDiagnosis),
  };
}
