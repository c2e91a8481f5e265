import { folderName } from "../../explore/api/format.js";
import { rowOf, sessionTitleOf } from "../../explore/catalog/sessions.js";
import { RunTitles } from "../../explore/catalog/titles.js";
import type { Hit } from "../../explore/search/hits.js";
import { searchSessions } from "../../explore/search/search.js";
import { plural } from "../../text/text.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";
import { truncate } from "../width.js";
import { chooseSessions, type SessionFilter } from "./sessions.js";

interface Options extends SessionFilter {
  in?: string;
  matchCase?: boolean;
  hits: number;
}

export async function run(context: Context, words: string[], options: Options) {
  const { sessions, limit, shortId } = await chooseSessions(context, options);
  const query = words.join(" ");
  const { hits, matchCase, in: kind } = options;
  const { found, more, warnings } = await searchSessions(sessions, { query, hits, matchCase, kind }, limit);
  for (const warning of warnings) context.warn(warning);
  const runs = new RunTitles();
  const results = found.map(({ session, ...rest }) => ({
    ...rowOf(session, sessionTitleOf(session, runs)),
    ...rest,
  }));
  context.result(results, () => {
    const blocks = results.map(({ id, title, project, last, matches, hits }) =>
      [
        `${style.cyan(printable(shortId(id)))}  ${style.dim(`${age(last)} · ${printable(folderName(project))}`)}  ${style.bold(printable(title))}`,
        ...hits.map(hitLine),
        ...(matches > hits.length ? [style.dim(`  and ${matches - hits.length} more`)] : []),
      ]
        .map((line) =>
          process.stdout.isTTY && process.stdout.columns ? truncate(line, process.stdout.columns) : line,
        )
        .join("\n"),
    );
    return blocks.join("\n\n") || `No session holds "${printable(query)}".`;
  });
  if (more) context.note(`Stopped after ${plural(limit, "session")}. To search the rest, use --all.`);
}

function hitLine({ kind, tool, before, match, after }: Hit): string {
  return `  ${style.dim(printable(tool ?? kind).padEnd(8))}  ${printable(before)}${style.bold.yellow(printable(match))}${printable(after)}`;
}
