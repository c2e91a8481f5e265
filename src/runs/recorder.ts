import type { Repository } from "../platform/repository.js";
import { writeState } from "../platform/state.js";
import { apply, type RunChange } from "./changes.js";
import { runPath } from "./paths.js";
import type { Run } from "./schema.js";

/** The one place that changes a run and writes its run.json. Only the holder of the run's lock may have one. */
export class RunRecorder {
  constructor(
    readonly repository: Repository,
    /** Always up to date. A step, round or call that is taken out of it is a snapshot. */
    readonly state: Run,
  ) {}

  /** Applies the changes and saves the run, so that a crash keeps all of them or none. */
  record(...changes: RunChange[]): void {
    this.stage(...changes, { type: "updated", fields: { updatedAt: new Date().toISOString() } });
    writeState(runPath(this.repository, this.state.id, "run.json"), this.state, { spare: true });
  }

  /**
   * Applies changes that the next `record` saves: those that a resume would find out again, and those that must
   * not be on disk without what follows them.
   */
  stage(...changes: RunChange[]): void {
    Object.assign(this.state, changes.reduce(apply, this.state));
  }
}
