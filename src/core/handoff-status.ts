import { CstError } from "../text/errors.js";

/** Where a piece of work stands, spelled as in `handoff.md`. */
export const STORED_STATUSES = [
  "suggest-investigating",
  "ready-for-suggest",
  "ready-for-debug",
  "debug-in-progress",
  "debug-complete",
  "needs-suggest",
] as const;

export type HandoffStatus = (typeof STORED_STATUSES)[number] | "no-handoff" | "unknown";

/** What can happen to a handoff, each as the end of "You cannot …". */
const EVENTS = {
  setup: "start new work",
  suggest: "start a diagnosis",
  diagnose: "record a diagnosis",
  save: "save",
  debug: "debug",
  resume: "resume debugging",
  verify: "complete the work",
  block: "hand the work back",
  teardown: "tear down",
  rotate: "rotate",
  kill: "abandon the work",
};
export type HandoffEvent = keyof typeof EVENTS;

interface State {
  meaning: string;
  next: string;
  on: Partial<Record<HandoffEvent, HandoffStatus>>;
}

const REPLACE = { setup: "suggest-investigating", kill: "no-handoff" } as const;
const LEAVE = { ...REPLACE, rotate: "no-handoff" } as const;
const DIAGNOSE = {
  suggest: "suggest-investigating",
  diagnose: "ready-for-suggest",
  save: "ready-for-debug",
} as const;

/** The one transition table. An event that a status does not list is refused. */
export const STATES: Record<HandoffStatus, State> = {
  "no-handoff": {
    meaning: "there is no handoff here",
    next: 'cst handoff setup --bug "<what goes wrong>"',
    on: { setup: "suggest-investigating" },
  },
  unknown: { meaning: "the status cannot be read", next: "cst handoff kill", on: REPLACE },
  "suggest-investigating": {
    meaning: "the cause is being looked for",
    next: "cst handoff suggest",
    on: { ...LEAVE, ...DIAGNOSE },
  },
  "ready-for-suggest": {
    meaning: "a diagnosis waits for your approval",
    next: "cst handoff save",
    on: { ...LEAVE, ...DIAGNOSE },
  },
  "ready-for-debug": {
    meaning: "the root cause is locked",
    next: "cst handoff debug",
    on: { ...LEAVE, ...DIAGNOSE, debug: "debug-in-progress", resume: "debug-in-progress" },
  },
  "debug-in-progress": {
    meaning: "a fix has been started, and is not verified",
    next: "cst handoff debug",
    on: {
      ...LEAVE,
      save: "debug-in-progress",
      debug: "debug-in-progress",
      resume: "debug-in-progress",
      verify: "debug-complete",
      block: "needs-suggest",
    },
  },
  "needs-suggest": {
    meaning: "the last attempt was blocked",
    next: "cst handoff suggest",
    on: { ...LEAVE, ...DIAGNOSE, resume: "debug-in-progress" },
  },
  "debug-complete": {
    meaning: "the fix is complete",
    next: "cst handoff teardown",
    on: { ...LEAVE, save: "debug-complete", resume: "debug-in-progress", teardown: "no-handoff" },
  },
};

/** The hint for an unreadable status. That is often a typo, so correcting comes before giving up. */
export const MEND_UNKNOWN = `Correct the file (the statuses are ${STORED_STATUSES.join(", ")}), or archive it: ${STATES.unknown.next}`;

export function allows(status: HandoffStatus, event: HandoffEvent): boolean {
  return STATES[status].on[event] !== undefined;
}

/** The status after `event`. A refusal says where the work stands and what to run; `problem` explains `unknown`. */
export function transition(status: HandoffStatus, event: HandoffEvent, problem?: string): HandoffStatus {
  const { meaning, next, on } = STATES[status];
  const after = on[event];
  if (after) return after;
  const leave = event === "teardown" && on.rotate ? "\nOr archive it unfinished: cst handoff kill" : "";
  throw new CstError(
    "handoff-refused",
    `You cannot ${EVENTS[event]} at ${status}: ${problem ?? meaning}.`,
    status === "unknown" ? MEND_UNKNOWN : `Next: ${next}${leave}`,
  );
}
