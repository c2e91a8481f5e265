import { createReadStream, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as z from "zod";
import { parseJson } from "../../text/json.js";

/** One tool call, as the guard saw it before it ran. */
export const auditEntrySchema = z.object({
  version: z.literal(1),
  time: z.iso.datetime(),
  session: z.string(),
  /** Claude Code's id for the call. */
  id: z.string().optional(),
  tool: z.string(),
  /** The command, path, pattern or address, cut to 2,000 characters. */
  subject: z.string(),
  /** `pass` means that the guard had no objection; Claude Code's rules and the OS sandbox still apply. */
  decision: z.enum(["pass", "deny"]),
  reason: z.string().optional(),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** The entries of an audit log, oldest first. A missing log is empty. */
export async function* readAudit(path: string): AsyncGenerator<AuditEntry> {
  if (!existsSync(path)) return;
  for await (const line of createInterface({ input: createReadStream(path) })) {
    // A line cut short by a crash must not hide the others.
    const entry = auditEntrySchema.safeParse(parseJson(line)).data;
    if (entry) yield entry;
  }
}

/** Whether the guard has seen the tool call with this id. */
export function isAudited(path: string, id: string): boolean {
  return existsSync(path) && readFileSync(path).lastIndexOf(`"id":${JSON.stringify(id)}`) !== -1;
}
