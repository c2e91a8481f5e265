import { bullets } from "../text/markdown.js";
import type { Evidence, GateId } from "./evidence.js";
import {
  type Acceptances,
  type Explanation,
  type Gate,
  type GateObjection,
  type PromptFacts,
  type Purpose,
  type Row,
  type Sections,
  standsAgainst,
  type Terms,
} from "./gate.js";
import { GATES, PUSH_GATES } from "./gates/index.js";

type CodeOf<Each> = Each extends Gate<infer _Found, infer Code> ? Code : never;
/** `unproven` is for evidence that is missing, and a gate's id for a gate that names no code of its own. */
export type GateCode = CodeOf<(typeof GATES)[GateId]> | GateId | "unproven";

export interface Objection extends Omit<GateObjection<GateCode>, "reasonFor"> {
  gate: GateId;
  level: "fail" | "decide";
}

/** `reason` is a clause: each caller makes its own sentence of it. */
export interface Verdict extends Explanation<GateCode | "verified"> {
  outcome: "verified" | "done" | "blocked" | "failed";
  rows: Row[];
  /** One for each gate that stands against the commit, failures first. */
  objections: Objection[];
}

const gates = GATES as Record<GateId, Gate<unknown, GateCode>>;
const GATE_IDS = Object.keys(GATES) as GateId[];

/** What the evidence means. This is the only place that says "verified", and a gate without evidence fails. */
export function verdict(evidence: Partial<Evidence>, purpose: Purpose, accepted: Acceptances = {}): Verdict {
  const terms = { purpose, accepted };
  const rows = rowsOf(evidence, purpose, accepted);
  const missing = missingFrom(evidence, purpose).map((gate): Objection => {
    const reason = `there is no evidence for "${gates[gate].title}"`;
    return { gate, level: "fail", code: "unproven", reason };
  });
  const objections = failuresFirst([...objectionsIn(evidence, rows, terms), ...missing]);
  if (objections[0]) {
    const { level, code, reason, hint } = objections[0];
    return { outcome: level === "fail" ? "failed" : "blocked", code, reason, hint, rows, objections };
  }
  const seen = gatesWith(evidence);
  // The last one counts: "there was no review" says more than "no check was run", which callers add themselves.
  const shortfall = seen.map(({ gate, found }) => gate.shortfall?.(found, terms)).findLast(Boolean);
  if (shortfall) return { outcome: "done", ...shortfall, rows, objections };
  const clauses = seen.flatMap(({ gate, found }) => gate.assurance?.(found, terms) ?? []);
  const reason = [clauses.slice(0, -1).join(", "), clauses.at(-1)].filter(Boolean).join(" and ");
  return { outcome: "verified", code: "verified", reason, rows, objections };
}

/** The rows of as much evidence as there is. */
export function rowsOf(evidence: Partial<Evidence>, purpose: Purpose, accepted: Acceptances = {}): Row[] {
  return gatesWith(evidence).flatMap(({ id, gate, found }) =>
    gate.rows(found, { purpose, accepted }).map((row) => ({ gate: id, title: gate.title, ...row })),
  );
}

export function missingFrom(evidence: Partial<Evidence>, purpose: Purpose): GateId[] {
  return (purpose === "push" ? PUSH_GATES : GATE_IDS).filter((id) => evidence[id] === undefined);
}

/** Why a run must stop for a person, if no further round could mend what was found. */
export function deadEndOf(evidence: Partial<Evidence>, worktree: string): Explanation<GateCode> | undefined {
  return gatesWith(evidence)
    .map(({ gate, found }) => gate.deadEnd?.(found, worktree))
    .find(Boolean);
}

/** What the developer is told about each gate that fails. */
export function feedbackOn(evidence: Partial<Evidence>, facts: PromptFacts): Sections {
  const failing = rowsOf(evidence, "run", facts.accepted).filter(({ level }) => level === "fail");
  return joined(
    gatesWith(evidence).map(({ id, gate, found }) => {
      const texts = failing.filter((row) => row.gate === id).map(({ text }) => text);
      if (texts.length === 0) return {};
      return gate.feedback?.(found, facts) ?? { [`${gate.title}: mend these`]: bullets(texts) };
    }),
  );
}

/** What the gates tell the reviewer, or ask the developer before a person has to decide. */
export function sectionsOf(
  words: "forReviewer" | "followUp",
  evidence: Partial<Evidence>,
  facts: PromptFacts,
) {
  return joined(gatesWith(evidence).map(({ gate, found }) => gate[words]?.(found, facts) ?? {}));
}

export function remarksOn(evidence: Partial<Evidence>, facts: PromptFacts) {
  return GATE_IDS.flatMap((gate) => {
    const remark = gates[gate].remark?.(evidence[gate], facts);
    return remark?.lines.length ? { gate: gate as string, ...remark } : [];
  });
}

export function progressLine(row: Row): string | undefined {
  const { progress } = gates[row.gate as GateId];
  return progress ? progress(row) : standsAgainst(row) ? row.text : undefined;
}

/** The result that is stored for a round that fails at this gate. */
export function resultFor(id: GateId): string {
  return gates[id].setback?.result ?? id;
}

export function setbackOf(result: string | undefined): Gate<unknown>["setback"] {
  return Object.values(gates).find(({ setback }) => setback && setback.result === result)?.setback;
}

/** Whether this objection may be gone with no change to the work, after the user has changed `what`. */
export function mayBeLifted({ gate, code }: Objection, what: "config" | "machine"): boolean {
  const { allowedByConfig = false, dependsOnMachine = false } = gates[gate];
  return code !== "unproven" && (what === "config" ? allowedByConfig : dependsOnMachine);
}

function gatesWith(evidence: Partial<Evidence>) {
  const present = GATE_IDS.filter((id) => evidence[id] !== undefined);
  return present.map((id) => ({ id, gate: gates[id], found: evidence[id] }));
}

function objectionsIn(evidence: Partial<Evidence>, rows: Row[], terms: Terms): Objection[] {
  return gatesWith(evidence).flatMap(({ id, gate, found }) => {
    const [worst] = failuresFirst(rows.filter((row) => row.gate === id && standsAgainst(row)));
    if (!worst) return [];
    const { reasonFor, ...own }: GateObjection<GateCode> = gate.objection?.(found, terms) ?? {
      code: id,
      reason: worst.text,
    };
    const level = worst.level === "fail" ? "fail" : "decide";
    return { ...own, gate: id, level, reason: reasonFor?.[terms.purpose] ?? own.reason };
  });
}

function failuresFirst<Item extends Pick<Row, "level">>(items: Item[]): Item[] {
  return items.toSorted((a, b) => Number(b.level === "fail") - Number(a.level === "fail"));
}

/** Gates that use one heading share its section. */
function joined(parts: Sections[]): Sections {
  const all: Sections = {};
  for (const [heading, text] of parts.flatMap(Object.entries<string | false>))
    all[heading] = [all[heading], text].filter(Boolean).join("\n");
  return all;
}
