import type { AccountError } from "../claude/account-errors.js";
import type { Billing } from "../claude/billing.js";
import type { Finding } from "../evidence/answers.js";
import type { TestChange } from "../evidence/gates/test-changes.js";
import type { PullRequestRef } from "../forges/ticket.js";
import type { TerminalSession } from "../platform/terminal.js";
import type { Halt } from "../runs/halt.js";
import type { RunEvent } from "../runs/log.js";
import type { Run } from "../runs/schema.js";
import type { FirstReplies } from "./agent/first-replies.js";

/** The engine's only way to the outside. */
export interface Frontend {
  onEvent(event: RunEvent, run: Run): void;
  /** The set-up has passed, and the first step is about to begin. */
  onReady?(run: Run): void;
  /** Aborts, with a `Halt`, to end the run early. */
  signal: AbortSignal;
  /** Absent when nobody is there: a question then ends the run blocked. */
  person?: Person;
  account?: SharedAccount;
}

/** What the runs of a batch have in common. */
export interface SharedAccount {
  billing: Promise<Billing>;
  /** When the usage limit that one of them met resets, in epoch milliseconds. */
  resetsAt: number;
  /** Set once the account has refused one of them. */
  refusal?: AccountError;
  firstReplies: FirstReplies;
  budget(): { leftUsd: number; exhausted: Halt };
}

export type StepChoice = "next" | "skip" | "previous" | "quit";

export interface RoundChoices {
  findings: Finding[];
  testChanges: TestChange[];
}
export type RoundChoice =
  { action: "continue" | "stop" | "accept" } | { action: "ignore"; findings: Finding[] };

/** What would be pushed, and what the pull request would say. */
export interface PullRequestPreview {
  title: string;
  body: string;
  /** The address of the repository that gets the pull request. */
  repository: string;
  /** The remote that gets the branch. */
  remote: string;
  branch: string;
  target: string;
  /** The pull request that it would update, as far as is known without asking the forge. */
  updates: PullRequestRef | undefined;
}

/** Each question is withdrawn when `signal` aborts. */
export interface Person {
  beforeStep(run: Run, index: number, signal: AbortSignal): Promise<StepChoice>;
  betweenRounds(choices: RoundChoices, signal: AbortSignal): Promise<RoundChoice>;
  acceptTestChanges(changes: TestChange[], reason: string | undefined, signal: AbortSignal): Promise<boolean>;
  /** Undefined leaves the question for later. */
  answer(question: string, signal: AbortSignal): Promise<string | undefined>;
  /** True approves, text asks for changes, false leaves the question for later. */
  approve(question: string, documents: string, signal: AbortSignal): Promise<boolean | string>;
  /** Whether checks may have what `needs` describes. Undefined leaves the question for later. */
  allowNeeds(needs: string, signal: AbortSignal): Promise<boolean | undefined>;
  confirmPullRequest(preview: PullRequestPreview, signal: AbortSignal): Promise<boolean>;
  /** Gives the terminal to Claude Code until it exits, and gives its exit code. */
  lendTerminal(session: TerminalSession, signal: AbortSignal): Promise<number | undefined>;
}
