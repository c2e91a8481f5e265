import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { gitDirOf } from "../../platform/find-root.js";
import { readState, writeState } from "../../platform/state.js";
import { spanSchema } from "../origin/tool-activity.js";

const recordSchema = z.object({
  version: z.literal(1),
  parts: z.record(
    z.string(),
    z.object({
      /** What the part put in the tree, relative to it. */
      paths: z.array(z.string()),
      /** A digest of what the part was made from. Absent while it is being made. */
      digest: z.string().optional(),
      /** When the set-up command first began and ended: what was last written then is its output. */
      firstRun: spanSchema.optional(),
      /** Each time that cst was writing the part. A file that was changed at another time is somebody's work. */
      written: z.array(spanSchema).optional(),
    }),
  ),
});

/** What a tree was given. It lives in the tree's git directory, which confined code cannot write. */
export class Provided {
  readonly #file: string;
  readonly parts: z.infer<typeof recordSchema>["parts"];

  constructor(tree: string) {
    this.#file = join(gitDirOf(tree), "cst-provided.json");
    this.parts = readState(this.#file, recordSchema)?.parts ?? {};
    // An earlier cst noted no times, but wrote this record last.
    for (const part of Object.values(this.parts)) part.written ??= [[0, statSync(this.#file).mtimeMs]];
  }

  /** The part is listed before its first write and marked after its last, so a crash only repeats it. */
  async make<T>(part: string, digest: string, paths: string[], work: () => Promise<T>): Promise<T> {
    this.set(part, paths);
    // File times come from a coarser clock than Date's.
    const began = statSync(this.#file).mtimeMs;
    let finished: string | undefined;
    try {
      const result = await work();
      finished = digest;
      return result;
    } finally {
      // They also have fractions of a millisecond, which Date cuts off.
      this.parts[part]?.written?.push([began, Date.now() + 1]);
      this.set(part, paths, finished);
    }
  }

  set(part: string, paths: string[], digest?: string, firstRun = this.parts[part]?.firstRun): void {
    this.parts[part] = { paths, digest, firstRun, written: this.parts[part]?.written ?? [] };
    writeState(this.#file, { version: 1, parts: this.parts }, { spare: true });
  }
}

/** What cst put in a tree, relative to it: none of it belongs in a commit. */
export function providedPaths(tree: string): string[] {
  return [...new Set(Object.values(new Provided(tree).parts).flatMap(({ paths }) => paths))];
}
