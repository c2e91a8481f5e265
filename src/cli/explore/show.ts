import { MAIN } from "../../explore/api/timeline.js";
import { caveatsOf } from "../../explore/api/wording.js";
import { readItem } from "../../explore/session/items.js";
import { pickByPrefix } from "../../text/pick-by-prefix.js";
import type { Context } from "../context.js";
import { renderConversation, renderOverview } from "./render-session.js";
import { readSession } from "./sessions.js";

interface Options {
  all?: boolean;
  timeline?: boolean;
  agent?: string;
}

export async function run(
  context: Context,
  query: string | undefined,
  { all = false, timeline, agent }: Options,
) {
  const { index, overview } = await readSession(context, query);
  if (timeline || agent !== undefined) {
    const agents = overview.agents.map(({ id }) => id);
    const id =
      agent === undefined
        ? MAIN
        : pickByPrefix(agent, agents, "subagent", `cst explore show ${overview.id} --all`);
    const thread = index.threads.get(id);
    const detail = { prose: 100_000, output: 400 };
    const items = thread?.entries.map((entry) => readItem(thread, entry, detail)) ?? [];
    context.result(items, () => renderConversation(items, overview.cwd));
  } else context.result(overview, () => renderOverview(overview, all));
  for (const caveat of caveatsOf(overview)) context.warn(caveat);
}
