import type { ZodType } from "zod";
import type { Finding } from "./answers.js";

/** `fail` and `decide` keep a commit from being verified; `decide` only until a person accepts it. */
export const LEVELS = ["fail", "decide", "pass", "note"] as const;
export type Level = (typeof LEVELS)[number];

/** One line of evidence, in plain text. Every view shows these, and so needs to know no gate. */
export interface Row {
  gate: string;
  /** The gate's title. */
  title: string;
  level: Level;
  text: string;
  /** The part of `text` that is a command or a path, for views that can show code. */
  literal?: string;
  /** The kind of thing found, such as `loosened`. */
  tag?: string;
  detail?: string;
  /** What the user can do about it. */
  advice?: string;
  file?: string;
  line?: number;
  /** The part of a command's output that explains a failure, and the file that holds all of it. */
  output?: string;
  log?: string;
  /** A model wrote `text`, so it may repeat a private ticket. */
  byModel?: boolean;
}
export type GateRow = Omit<Row, "gate" | "title">;

/** Who asks: a run, `cst verify` in a checkout, a merge, or the push for a pull request. */
export type Purpose = "run" | "checkout" | "merge" | "push";

/** What a person has accepted. */
export interface Acceptances {
  /** Globs of the files whose test changes are accepted. */
  testFiles?: readonly string[];
  testChanges?: readonly { file: string; test?: string; kind: string }[];
  /** The config lets the reviewer's approval stand for re-pinned tests, and the reviewer approved. */
  rePinnedTests?: boolean;
  protectedPaths?: boolean;
  findings?: readonly Finding[];
}

export interface Terms {
  purpose: Purpose;
  accepted: Acceptances;
}

/** A stable code for scripts, and words for people. */
export interface Explanation<Code extends string = string> {
  code: Code;
  reason: string;
  hint?: string;
}

export interface GateObjection<Code extends string = string> extends Explanation<Code> {
  /** `reason` is a clause, such as "2 secrets added". These replace it for the purposes that word it otherwise. */
  reasonFor?: Partial<Record<Purpose, string>>;
  /** The flags with which a person accepts it. */
  flags?: string[];
  /** The files to read before accepting it. */
  files?: string[];
}

/** Parts of a prompt, by heading. Empty ones are left out. */
export type Sections = Record<string, string | false>;

/** What a gate's words to a model may draw on. */
export interface PromptFacts {
  accepted: Acceptances;
  /** The commit that the work started from. */
  base: string;
  /** The checks that failed there. */
  failingOnBase: readonly string[];
  /** The developer's reason for changing tests. */
  justification?: string;
}

/** One condition of "verified". `Found` is what cst saw; the gate says what that means. */
export interface Gate<Found, Code extends string = string> {
  title: string;
  /** How `Found` is stored in a round. */
  schema: ZodType<Found>;
  rows(found: Found, terms: Terms): GateRow[];
  /** Sums up the rows, when one is `fail` or `decide`. The default is the first such row's text. */
  objection?(found: Found, terms: Terms): GateObjection<Code>;
  /** Why work that nothing stands against is only `done`, as a clause. */
  shortfall?(found: Found, terms: Terms): Explanation<Code> | undefined;
  /** The gate's clause in the reason for `verified`. */
  assurance?(found: Found, terms: Terms): string | undefined;
  /** Why the run must stop for a person, when no further round could mend it. */
  deadEnd?(found: Found, worktree: string): Explanation<Code> | undefined;
  /** What the developer is told when a row fails. The default lists those rows. */
  feedback?(found: Found, facts: PromptFacts): Sections;
  /** What the developer is asked, once, before a person has to decide. */
  followUp?(found: Found, facts: PromptFacts): Sections;
  forReviewer?(found: Found, facts: PromptFacts): Sections;
  /** A model's words that a receipt shows beside the rows. `found` is undefined while the commit is unchecked. */
  remark?(found: Found | undefined, facts: PromptFacts): { title: string; lines: string[] };
  /** A row as a progress line, or undefined for none. The default is the text of a row that stands against the work. */
  progress?(row: Row): string | undefined;
  /** For a round that fails here: its stored result, the journal's words, and the next commit's subject. */
  setback?: { result: string; journal: string; nextSubject: string };
  /** What it finds may pass on the same commit once the user has mended their machine. */
  dependsOnMachine?: boolean;
  /** The config can allow what it finds, so a resumed run looks again before it pays for a round. */
  allowedByConfig?: boolean;
}

/** Infers `Found` from the schema, and the codes from their uses. */
export function defineGate<Found, Code extends string = never>(gate: Gate<Found, Code>): Gate<Found, Code> {
  return gate;
}

/** What a commit changes. */
export interface CommitDiff {
  paths: string[];
  /** The lists of .gitignore patterns that protect paths: the config's and the task's. */
  protectLists: (readonly string[])[];
  /** A changed file's text; undefined on the side where it does not exist. */
  read(path: string, side: "before" | "after"): Promise<string | undefined>;
}

type DiffGate<Found, Code extends string> = Gate<Found, Code> & {
  readDiff(diff: CommitDiff): NoInfer<Found | Promise<Found>>;
};

/** A gate that runs nothing needs no half in src/verify: the verifier hands it the diff. */
export function defineDiffGate<Found, Code extends string = never>(
  gate: DiffGate<Found, Code>,
): DiffGate<Found, Code> {
  return gate;
}

/** A row on one line. `code` and `plain` mark up its parts. */
export function describeRow(row: Row, code = (text: string) => text, plain = (text: string) => text): string {
  const { text, literal = "", tag, detail } = row;
  const at = !literal ? -1 : text.endsWith(literal) ? text.length - literal.length : text.indexOf(literal);
  const parts =
    at < 0
      ? [plain(text)]
      : [plain(text.slice(0, at).trim()), code(literal), plain(text.slice(at + literal.length).trim())];
  const more = tag ? `(${tag})${detail ? `: ${plain(detail)}` : ""}` : detail && `(${plain(detail)})`;
  return [...parts, more].filter(Boolean).join(" ");
}

export function standsAgainst({ level }: Pick<Row, "level">): boolean {
  return level === "fail" || level === "decide";
}

/** At most `limit` rows of each gate, so that hundreds of changed tests hide no other gate. */
export function firstOfEachGate(rows: readonly Row[], limit: number): Row[] {
  const counts = new Map<string, number>();
  return rows.filter(({ gate }) => (counts.set(gate, (counts.get(gate) ?? 0) + 1).get(gate) ?? 0) <= limit);
}

export function howToRestore(base: string): string {
  return `Restore a file with \`git show ${base.slice(0, 12)}:PATH > PATH\`, or delete it if it is new.`;
}
