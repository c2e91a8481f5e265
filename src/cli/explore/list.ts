import { shortModelName } from "../../claude/prices.js";
import { folderName } from "../../explore/api/format.js";
import { formatCost } from "../../explore/api/wording.js";
import { rowOf, sessionTitleOf } from "../../explore/catalog/sessions.js";
import { RunTitles } from "../../explore/catalog/titles.js";
import { plural } from "../../text/text.js";
import { age } from "../age.js";
import type { Context } from "../context.js";
import { style } from "../style.js";
import { printTable } from "../table.js";
import { chooseSessions, type SessionFilter } from "./sessions.js";

export async function run(context: Context, choice: SessionFilter) {
  const { sessions, limit, roots, shortId } = await chooseSessions(context, choice);
  const runs = new RunTitles();
  const rows = sessions.slice(0, limit).map((session) => rowOf(session, sessionTitleOf(session, runs)));
  const none = `No sessions${choice.since || choice.until ? " in that period" : ` in ${roots.join(" or ")}`}.`;
  printTable(context, rows, none, [
    { title: "session", text: ({ id }) => shortId(id), paint: (text) => style.cyan(text) },
    { title: "age", text: ({ last }) => age(last), align: "right" },
    { title: "cost", text: formatCost, align: "right" },
    { title: "model", text: ({ models }) => shortModelName(models[0] ?? "") },
    { title: "project", text: ({ project }) => folderName(project), shrink: true },
    { title: "title", text: ({ title }) => title, shrink: true },
  ]);
  if (rows.length < sessions.length)
    context.note(`${rows.length} of ${plural(sessions.length, "session")}. For the rest, use --all.`);
}
