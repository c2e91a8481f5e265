import { join, relative, resolve } from "node:path";
import * as z from "zod";
import { succeeded } from "../../evidence/outcome.js";
import { digest } from "../../platform/digest.js";
import type { Repository } from "../../platform/repository.js";
import { readState, writeState } from "../../platform/state.js";
import { orNothing } from "../../text/errors.js";
import type { EarlierRun } from "./earlier.js";

const listSchema = z.object({
  version: z.literal(1),
  /** The keys of the tasks that the file held when it was last worked on. */
  tasks: z.array(z.string()),
  /** Those of the tasks that had left it by then, and whose cost still counted. */
  former: z.array(z.string()),
});

/** Which tasks a batch file has held, so that ticking, removing or rewording one does not refill the budget. */
export class TaskHistory {
  readonly #path: string;
  readonly #last: Omit<z.infer<typeof listSchema>, "version">;

  constructor(repository: Repository, file: string, name: string | undefined) {
    const identity = JSON.stringify([relative(repository.root, resolve(file)), name]);
    this.#path = join(repository.stateDir, "batches", `${digest(identity, 16)}.json`);
    this.#last = orNothing(() => readState(this.#path, listSchema)) ?? { tasks: [], former: [] };
  }

  /** The keys of the tasks that are not among today's. */
  gone(today: string[]): string[] {
    return [...this.#last.former, ...this.#last.tasks].filter((key) => !today.includes(key));
  }

  /**
   * Those of `gone` whose cost still counts: all while the last list is paused or its unfinished tasks are still
   * in the file, and none once it was finished, so that a new list in the same file has the whole budget.
   */
  former(today: string[], earlier: Map<string, EarlierRun>): string[] {
    const goesOn = this.#last.tasks.some((key) => {
      const outcome = earlier.get(key)?.receipt.outcome ?? "paused";
      return outcome === "paused" || (!succeeded(outcome) && today.includes(key));
    });
    return goesOn ? this.gone(today) : [];
  }

  save(tasks: string[], former: string[]): void {
    writeState(this.#path, { version: 1, tasks, former });
  }
}
