import { statSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import * as z from "zod";
import { LEVELS } from "../../evidence/gate.js";
import { asEndingCode, OUTCOMES, succeeded } from "../../evidence/outcome.js";
import { MB, readText } from "../../platform/read-text.js";
import { publicReason } from "../../runs/private-ticket.js";
import { CstError, usageError } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import { plural } from "../../text/text.js";
import { NO_RUN } from "./receipt.js";

const MAX_BYTES = 64 * MB;

const rowSchema = z.looseObject({
  gate: z.string(),
  level: z.enum(LEVELS),
  text: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
});

/** What a report needs of a receipt. The rest is passed on as it is. */
const receiptSchema = z.looseObject({
  name: z.string().optional(),
  batchSize: z.number().optional(),
  batchKey: z.string().optional(),
  run: z.string().nullable(),
  createdAt: z.string().optional(),
  outcome: z.enum([...OUTCOMES, "running"]),
  code: z.string().transform(asEndingCode),
  reason: z.string(),
  branch: z.string().nullable(),
  commit: z.string().nullable(),
  pullRequest: z.looseObject({ url: z.string() }).nullable(),
  rounds: z.number(),
  costUsd: z.number(),
  hint: z.string().nullable(),
  next: z.string(),
  privateTicket: z.boolean().optional(),
  rows: z.array(rowSchema).optional(),
});
const errorSchema = z.object({
  error: z.object({ code: z.string(), message: z.string(), hint: z.string() }),
});

export type JoinedReceipt = z.infer<typeof receiptSchema> & { name: string };

/**
 * The receipts in these files and folders, one for each task. Unless every task is accounted for, a shard that
 * gave an error or nothing at all is a failed row, so that a report is never green for lack of bad news.
 */
export function joinReceipts(paths: string[], partial: boolean): JoinedReceipt[] {
  const given = paths.flatMap(filesAt).flatMap(receiptsIn);
  if (new Set(given.flatMap(({ batchKey }) => batchKey ?? [])).size > 1)
    throw usageError(
      "These receipts are from different batches.",
      "Join those of one batch at a time. Its shards must have the same tasks, checks, --name and --base.",
    );
  const byTask = new Map<string, JoinedReceipt>();
  for (const receipt of given) {
    // A CI job that was run again leaves two receipts for a task.
    const other = byTask.get(receipt.name);
    if (!other || replaces(receipt, other)) byTask.set(receipt.name, receipt);
  }
  const receipts = [...byTask.values()];
  const sizes = receipts.flatMap(({ batchSize }) => batchSize ?? []);
  const missing = (sizes[0] ?? 0) - sizes.length;
  // Every task has a receipt, so an error file is from a job that has since been run again.
  if (sizes.length > 0 && missing === 0)
    return receipts.filter(({ batchSize, run }) => batchSize !== undefined || run !== null);
  if (partial || (missing <= 0 && receipts.length > 0)) return receipts;
  // A shard without a task cannot say how many the others have.
  const reason =
    missing === 0
      ? "No receipt came for any task: a shard is missing, or the batch has nothing left to do."
      : `No receipt came for ${plural(missing, "task")} of ${sizes[0]}.`;
  return [
    ...receipts,
    failure("(missing)", "shard-missing", reason, "See whether every shard's job ran and kept its receipts."),
  ];
}

/** A task is done again when its work is gone, so the later run counts even if it failed. */
function replaces(receipt: JoinedReceipt, other: JoinedReceipt): boolean {
  const [ours, theirs] = [receipt.createdAt, other.createdAt];
  if (ours && theirs && ours !== theirs) return ours > theirs;
  return succeeded(receipt.outcome) || !succeeded(other.outcome);
}

function filesAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  const files = stats?.isDirectory()
    ? glob.sync("**/*.json", { cwd: path }).map((name) => join(path, name))
    : [path];
  if (stats && files.length > 0) return files.sort(new Intl.Collator("en", { numeric: true }).compare);
  throw new CstError(
    "file-missing",
    `There are no receipts at ${path}.`,
    "Write them with: cst compose --batch FILE --json > receipts.json",
  );
}

function receiptsIn(file: string): JoinedReceipt[] {
  const text = readText(file, MAX_BYTES) ?? "";
  if (!text.trim()) return [failure(file, "killed", "cst was killed before it wrote its receipts.", null)];
  const value = parseJson(text);
  const { error } = errorSchema.safeParse(value).data ?? {};
  if (error) return [failure(file, error.code, error.message, error.hint)];
  const receipts = z.array(receiptSchema).safeParse([value].flat()).data;
  if (receipts)
    return receipts.map((receipt) => fitToShare({ ...receipt, name: receipt.name ?? receipt.run ?? file }));
  throw new CstError(
    "file-invalid",
    `${file} does not hold receipts.`,
    "Give only what cst compose --json printed.",
  );
}

/** A report is for a job's page, whose readers may have no right to a task's ticket. */
function fitToShare(receipt: JoinedReceipt): JoinedReceipt {
  if (!receipt.privateTicket) return receipt;
  // Rows become annotations, and even the name of a new test may repeat the ticket.
  return { ...receipt, reason: publicReason(receipt), rows: [], remarks: [], openFindings: [] };
}

function failure(name: string, code: string, reason: string, hint: string | null): JoinedReceipt {
  return { name, outcome: "failed", code: asEndingCode(code), reason, hint, ...NO_RUN };
}
