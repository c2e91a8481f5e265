import type { CstError } from "../../text/errors.js";

/** A task as a batch file gives it. */
export interface Entry {
  name?: string;
  task: string;
  issue?: string;
  needs: string[];
  checks?: string[];
  composition?: string;
  model?: string;
  maxCost?: number;
  /** An error that names the task's line. */
  problem(message: string, hint?: string): CstError;
}
