import type { Finding } from "../evidence/answers.js";
import type { TestChange } from "../evidence/gates/test-changes.js";
import { openFindings } from "./evidence.js";
import { attributedNote, joinNotes } from "./note.js";
import type { CallRecord, Ending, Round, Run, StepProgress } from "./schema.js";

/** The fields that say where a run stands. Only their own changes, below, may set them. */
type Position = "steps" | "rounds" | "calls" | "note" | "ending" | "ignoredFindings" | "acceptedTestChanges";

/** Everything that can happen to a run. `index` is a step's, from 0, and `number` a round's, from 1. */
export type RunChange =
  | { type: "updated"; fields: Partial<Omit<Run, Position | "version" | "id">> }
  | { type: "started" }
  | { type: "ended"; ending: Ending }
  /** To the start of the step at `index`, or of the round `number` in it. */
  | { type: "rewound"; index: number; number?: number; commit: string; ending: Ending }
  /** The user's message, in place of one that no role has taken yet. */
  | { type: "note-left"; text: string }
  | { type: "note-added"; text: string }
  | { type: "note-taken"; index: number }
  | { type: "note-dropped" }
  /** The plan's steps, which may have grown since the run began. */
  | { type: "steps-planned"; names: string[] }
  | { type: "step-begun"; index: number }
  | { type: "step-updated"; index: number; fields: Omit<Partial<StepProgress>, "name" | "status"> }
  | { type: "step-done"; index: number; documents: string[] }
  | { type: "step-skipped"; index: number; waived?: boolean }
  /** The step goes on from where it finished, and those in `redo` start afresh. */
  | { type: "step-reopened"; index: number; redo: number[] }
  /** The step is offered again, and keeps what was said in it. */
  | { type: "step-requeued"; index: number }
  | { type: "round-opened"; index: number; author: Round["author"] }
  | { type: "round-reported"; number: number; report: Round["report"] }
  | { type: "round-committed"; number: number; commit: string; tree: string }
  | { type: "round-updated"; number: number; fields: Omit<Partial<Round>, "commit" | "tree" | "result"> }
  | { type: "round-finished"; number: number; result: string }
  /** It was approved before cst had one of today's gates. */
  | { type: "round-reopened"; number: number }
  | { type: "findings-ignored"; number: number; findings: readonly Finding[] }
  | { type: "test-changes-accepted"; changes: readonly TestChange[] }
  | { type: "call-opened"; call: CallRecord }
  | { type: "call-updated"; call: number; fields: Partial<CallRecord> }
  /** No session of the run will be continued after this. */
  | { type: "calls-closed" };

/** The run after a change. It reads no clock and no file, and leaves `run` as it is. */
export function apply(run: Run, change: RunChange): Run {
  return { ...run, ...fieldsAfter(run, change) };
}

function fieldsAfter(run: Run, change: RunChange): Partial<Run> {
  const step = (index: number, fields: Partial<StepProgress>) => ({ steps: patch(run.steps, index, fields) });
  const roundAt = (number: number) => run.rounds.findIndex((round) => round.number === number);
  const round = (number: number, fields: Partial<Round>) => ({
    rounds: patch(run.rounds, roundAt(number), fields),
  });
  switch (change.type) {
    case "updated":
      return change.fields;
    case "started":
      return { ending: undefined };
    case "ended":
      return { ending: change.ending, steps: run.steps.map((each) => ({ ...each, unhandled: undefined })) };
    case "rewound":
      return rewound(run, change);

    case "note-left":
      return { note: change.text };
    case "note-added":
      return { note: joinNotes(run.note, change.text) };
    case "note-taken": {
      const { notes = [], summary } = run.steps[change.index] ?? {};
      const exchange = [summary && `You said: ${summary}`, attributedNote(run.note, "The user says")];
      const fields = { notes: [...notes, exchange.filter(Boolean).join("\n")], unhandled: undefined };
      return { ...step(change.index, fields), note: undefined };
    }
    case "note-dropped":
      return { note: undefined };

    case "steps-planned":
      return { steps: change.names.map((name, index) => run.steps[index] ?? pendingStep({ name })) };
    case "step-begun": {
      const { status, fromMs, tookMs } = run.steps[change.index] ?? {};
      // A reopened step's time limit counts what it took before, but not the steps in between.
      const start =
        status === "running"
          ? { fromMs: tookMs === undefined ? fromMs : run.workedMs - tookMs }
          : { from: run.head, fromMs: run.workedMs };
      return step(change.index, { ...start, status: "running", tookMs: undefined });
    }
    case "step-updated":
      return step(change.index, change.fields);
    case "step-done": {
      const { index, documents } = change;
      const tookMs = run.workedMs - (run.steps[index]?.fromMs ?? 0);
      return step(index, { status: "done", documents, tookMs, unhandled: undefined });
    }
    case "step-skipped":
      return step(change.index, { status: "skipped", waived: change.waived });
    case "step-reopened": {
      const { steps } = step(change.index, { status: "running" });
      return { steps: steps.map((each, index) => (change.redo.includes(index) ? pendingStep(each) : each)) };
    }
    case "step-requeued":
      return step(change.index, { status: "pending" });

    case "round-opened": {
      const { index, author } = change;
      const number = (run.rounds.at(-1)?.number ?? 0) + 1;
      const rounds = [...run.rounds, { number, step: index, author, from: run.head, note: run.note }];
      return { ...step(index, { unhandled: undefined }), rounds, note: undefined };
    }
    case "round-reported":
      return { ...round(change.number, { report: change.report }), note: undefined };
    case "round-committed": {
      const { number, commit, tree } = change;
      if (run.rounds[roundAt(number)]?.commit === commit) return {};
      // Evidence is about one commit.
      return round(number, { commit, tree, verification: undefined, review: undefined });
    }
    case "round-updated":
      return round(change.number, change.fields);
    case "round-finished":
      return {
        ...round(change.number, { result: change.result }),
        ...step(run.rounds[roundAt(change.number)]?.step ?? -1, { unhandled: "round" }),
      };
    case "round-reopened":
      return round(change.number, { result: undefined });
    case "findings-ignored":
      return withIgnored(run, roundAt(change.number), change.findings);
    case "test-changes-accepted":
      return { acceptedTestChanges: [...run.acceptedTestChanges, ...change.changes] };

    case "call-opened":
      return { calls: [...run.calls, change.call] };
    case "call-updated":
      return { calls: patch(run.calls, change.call, change.fields) };
    case "calls-closed":
      return { calls: run.calls.map((call) => ({ ...call, closed: true })) };
  }
}

export function pendingStep({ name }: { name: string }): StepProgress {
  return { name, status: "pending" };
}

function rewound(run: Run, { index, number, commit, ending }: RunChange & { type: "rewound" }): Partial<Run> {
  return {
    ...fieldsAfter(run, { type: "calls-closed" }),
    rounds: run.rounds.filter((round) => (number ? round.number < number : round.step < index)),
    steps: run.steps.map((progress, at) => {
      if (at < index) return progress;
      return at === index && number
        ? { ...progress, status: "running", unhandled: undefined }
        : pendingStep(progress);
    }),
    head: commit,
    note: undefined,
    change: undefined,
    // Dependencies may have changed with the files.
    prepared: false,
    ending,
  };
}

/** With no finding left open the round passes, and so does a later one that only stalled on the same commit. */
function withIgnored(run: Run, at: number, findings: readonly Finding[]): Partial<Run> {
  const ignoredFindings = [...run.ignoredFindings, ...findings];
  const [round, last] = [run.rounds[at], run.rounds.at(-1)];
  if (round?.result !== "revise" || openFindings({ ...run, ignoredFindings }, round.review).length > 0)
    return { ignoredFindings };
  const rounds = patch(run.rounds, at, { result: "approved" });
  if (last?.result !== "stalled" || last.commit !== round.commit) return { ignoredFindings, rounds };
  return {
    ignoredFindings,
    rounds: patch(rounds, rounds.length - 1, { ...rounds[at], number: last.number }),
  };
}

function patch<Item>(items: readonly Item[], at: number, fields: Partial<NoInfer<Item>>): Item[] {
  return items.map((item, index) => (index === at ? { ...item, ...fields } : item));
}
