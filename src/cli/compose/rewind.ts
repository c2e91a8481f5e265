import { type RewindTarget, rewindRun } from "../../engine/rewind/rewind.js";
import { openRepository } from "../../platform/repository.js";
import { receiptOf } from "../../runs/receipt.js";
import { findRun } from "../../runs/store.js";
import { describeFiles } from "../../sandbox/rescue.js";
import { asLines } from "../../text/text.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";

export async function run(context: Context, query: string | undefined, target: RewindTarget): Promise<void> {
  const repository = await openRepository(context.cwd);
  const { state, documents, ...rewound } = await rewindRun(repository, findRun(repository, query).id, target);
  const { undone, kept, setAside, overwritten, unignored } = rewound;
  const result = { ...receiptOf(repository, state), ...rewound, undoneDocuments: documents };
  const text = asLines([
    result.reason,
    `The undone work is kept as ${undone}, and its documents in ${documents}`,
    kept.length > 0 &&
      `Edits that are not the run's stay in the sandbox, uncommitted: ${describeFiles(kept)}`,
    ...setAside.map((work) => `Set aside in ${undone}, though not the run's: ${work}`),
    overwritten.length > 0 &&
      `Files that no commit holds whole are in ${documents}/ignored: ${describeFiles(overwritten)}`,
    unignored.length > 0 &&
      `Files that only the run's .gitignore kept out of git are in ${documents}/ignored: ${describeFiles(unignored)}`,
    `Next: ${result.next}`,
  ]);
  context.result(result, () => printable(text));
}
