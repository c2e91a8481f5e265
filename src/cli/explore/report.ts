import { caveatsOf } from "../../explore/api/wording.js";
import { sessionHtml } from "../../explore/report/session.js";
import { slugify } from "../../text/text.js";
import type { Context } from "../context.js";
import { readSession } from "./sessions.js";
import { writeReport } from "./write-report.js";

export async function run(
  context: Context,
  query: string | undefined,
  { out, redact }: { out?: string; redact: boolean },
) {
  const session = await readSession(context, query);
  const { id } = session.overview;
  for (const caveat of caveatsOf(session.overview)) context.warn(caveat);
  const facts = { session: id, redacted: redact };
  writeReport(context, out ?? `session-${slugify(id, 8)}.html`, sessionHtml(session, redact), facts);
}
