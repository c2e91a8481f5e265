import { vi } from "vitest";
import { conclude } from "../../src/engine/conclude.js";
import { reopenOnResume } from "../../src/engine/next-action.js";
import { parseComposition } from "../../src/engine/plan/composition/parse.js";
import { walkSteps } from "../../src/engine/steps/walk.js";
import { COMMIT_GATES } from "../../src/evidence/gates/index.js";
import { configSchema } from "../../src/platform/config/schema.js";
import { apply, pendingStep } from "../../src/runs/changes.js";
import { Halt } from "../../src/runs/halt.js";
import { runSchema } from "../../src/runs/schema.js";

// The engine's own steps and rounds, with the model, git, the shell and the disk replaced by a `Simulation`.
vi.mock("../../src/engine/agent/ask.js", async (original) => ({
  ...(await original<object>()),
  askAgent: async (run, assignment) => ({ answer: run.simulation.answer(assignment), text: "" }),
}));
vi.mock("../../src/engine/steps/shell.js", () => ({
  conditionHolds: async (_, step) => step.if !== "false",
  shell: async (run) => run.simulation.format(),
}));
vi.mock("../../src/engine/work/left-out.js", () => ({
  findLeftOutAndLarge: async () => [],
  findLeftOut: async () => {},
  refuseLeftOut() {},
  takeInLateChanges: (run) => run.commit(),
}));
vi.mock("../../src/engine/rounds/diff.js", () => ({ describeChange: async () => "" }));
vi.mock("../../src/engine/rounds/journal.js", () => ({ writeJournal() {} }));
vi.mock("../../src/engine/work/documents.js", () => ({
  snapshotDocuments() {},
  planningSections: () => ({}),
  revertPlanning: () => [],
}));

const ROLES = ["developer", "developer_single", "reviewer"];
const BASE = { commit: "commit-0", tree: "base" };

/**
 * What a developer's turn can do. `broken` code fails the checks, always in a new way, and `stuck` code always in
 * the same way. `flawed` code fails the review. `idle` changes nothing, and `ask` asks a question.
 */
export const TURNS = ["good", "broken", "stuck", "flawed", "idle", "ask"];

class Crash extends Error {}

/** A run of `steps`, written as YAML. The developer's nth piece of work is `turns[n]`, or the last of them. */
export class Simulation {
  plan;
  /** run.json. */
  saved;
  /** The sandbox's files, and the tip of its branch. */
  files = BASE.tree;
  tip = BASE;
  /** Each call to a role, by the key of its work, and each commit that was verified or published. */
  calls = [];
  verified = [];
  published = [];
  changes = 0;
  saves = 0;

  constructor(
    steps,
    private turns = ["good"],
  ) {
    this.plan = {
      task: "Fix add",
      cell: { category: "bug", intent: "fix", complexity: "simple" },
      config: configSchema.parse({ model: "sonnet" }),
      checks: ["test"],
      steps: parseComposition(`steps: [${steps}]`, "own.yaml", ROLES).steps,
      roles: Object.fromEntries(ROLES.map((name) => [name, { name, prompt: "" }])),
      skills: { text: "" },
    };
    this.saved = {
      ...{ version: 1, id: "fix", title: "Fix add", composition: "own", createdAt: "", updatedAt: "" },
      ...{ checkout: "", prepared: true, head: BASE.commit, workedMs: 0, rounds: [], calls: [], skills: [] },
      ...{ liftedStepLimits: [], allowTestChanges: [], acceptedTestChanges: [], ignoredFindings: [] },
      sandbox: { name: "fix", branch: "cst/fix", worktree: "" },
      base: { ref: "main", ...BASE },
      limits: { maxIterations: 4, maxCost: 1, maxTimeMs: 1, idleMs: 1 },
      steps: this.plan.steps.map(pendingStep),
    };
  }

  /**
   * Starts or resumes the run, and gives its ending. With `crashAfter`, it is killed after that many changes;
   * `flushed` says whether those that were only staged had reached the disk.
   */
  async go({
    decisions = [],
    crashAfter = Number.POSITIVE_INFINITY,
    flushed = true,
    person = undefined,
  } = {}) {
    const state = runSchema.parse(JSON.parse(JSON.stringify(this.saved)));
    const stage = (...changes) => Object.assign(state, changes.reduce(apply, Object.freeze({ ...state })));
    const change = (saves, changes) => {
      stage(...changes);
      this.changes++;
      const crashes = --crashAfter === 0;
      if (saves) this.saves++;
      if (saves || (crashes && flushed)) this.saved = { ...state };
      if (crashes) throw new Crash();
    };
    const offer = async (question) => person && question(person);
    const run = {
      simulation: this,
      plan: this.plan,
      state,
      stage: (...changes) => change(false, changes),
      record: (...changes) => change(true, changes),
      commit: async () => {
        if (this.files !== this.tip.tree) this.tip = { commit: `${this.tip.commit}+`, tree: this.files };
        run.stage({ type: "updated", fields: { head: this.tip.commit } });
        return this.tip;
      },
      verifier: { verify: async (commit) => this.#verify(commit), runChecks: async () => [this.#check()] },
      hooks: { prStep: async () => this.published.push(state.head) && "done" },
      offer,
      ask: (_, question) => offer(question),
      signal: new AbortController().signal,
      clock: { limit: () => () => {} },
      ...{ emit() {}, path: () => "", snapshotPath: () => "", measureChange: async () => {} },
    };
    stage(...decisions);
    stage(...[reopenOnResume(this.plan, state) ?? []].flat());
    try {
      run.record({ type: "started" });
      await walkSteps(run);
      stage({ type: "ended", ending: conclude(run) });
    } catch (error) {
      if (error instanceof Crash) return undefined;
      if (!(error instanceof Halt)) throw error;
      stage({ type: "ended", ending: error.ending });
    }
    this.saved = state;
    return state.ending;
  }

  answer({ key, role, message }) {
    this.calls.push({ key, role: role.name, message });
    if (role.name === "reviewer") {
      const findings = this.files.startsWith("flawed") ? [{ severity: "must", text: "It overflows." }] : [];
      return { verdict: findings.length > 0 ? "revise" : "approve", summary: "", findings };
    }
    const number = [
      ...new Set(this.calls.filter((call) => call.role !== "reviewer").map((call) => call.key)),
    ].indexOf(key);
    const turn = this.turns[number] ?? this.turns.at(-1);
    if (turn !== "idle" && turn !== "ask") this.files = `${turn}-${number}`;
    return { status: turn === "ask" ? "blocked" : "done", summary: turn };
  }

  /** Every shell step is a formatter. */
  format() {
    if (!this.files.endsWith("formatted")) this.files += " formatted";
    return { exitCode: 0, output: "" };
  }

  #check() {
    const excerpt = /^(broken-\d+|stuck)/.exec(this.tip.tree)?.[0] ?? "";
    return {
      command: "test",
      status: excerpt ? "failed" : "passed",
      exitCode: excerpt ? 1 : 0,
      durationMs: 0,
      excerpt,
    };
  }

  #verify(commit) {
    this.verified.push(commit);
    const nothingFound = Object.entries(COMMIT_GATES).map(([id, { schema }]) => [
      id,
      schema.safeParse([]).data ?? null,
    ]);
    return { ...Object.fromEntries(nothingFound), commit, checks: [this.#check()] };
  }
}
