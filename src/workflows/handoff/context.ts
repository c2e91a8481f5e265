import { MEND_UNKNOWN, STATES } from "../../core/handoff-status.js";
import { brief, LOCKED_TOPICS, PROGRESS_TOPICS } from "../../handoff/brief.js";
import { type Handoff, handoffProgress } from "../../handoff/read.js";
import { loadConfig } from "../../platform/config/load.js";
import { openRepository } from "../../platform/repository.js";
import { recallSkills } from "../../skills/recall.js";
import { recordUse } from "../../skills/use.js";
import { asExpected } from "../../text/errors.js";
import { sections } from "../../text/markdown.js";

/** Claude Code passes on no more of a start hook's output than 10,000 characters. */
const MOST_CHARACTERS = 9900;

/** What a new conversation needs to know: where the work stands, the handoff, and the skills that match. */
export async function conversationContext(handoff: Handoff): Promise<string> {
  const { status, path, next } = handoffProgress(handoff);
  const head = `cst keeps the work in hand in ${path}. It stands at ${status}: ${handoff.problem ?? STATES[status].meaning}. ${status === "unknown" ? MEND_UNKNOWN : `Next: ${next}`}`;
  const skills = await skillsFor(handoff);
  // Long sections give way first, so that a pasted log cannot push out "Must not touch".
  for (let mostEach = MOST_CHARACTERS; ; mostEach = Math.floor(mostEach * 0.8)) {
    const text = `${head}\n\n${sections({ Handoff: brief(handoff, [...LOCKED_TOPICS, ...PROGRESS_TOPICS], mostEach), Skills: skills })}`;
    if (text.length <= MOST_CHARACTERS || mostEach < 20) return text.trim();
  }
}

async function skillsFor({ root, sections: { bug } }: Handoff): Promise<string> {
  try {
    const { skills } = loadConfig(root);
    const config = { skills: { ...skills, maxTokens: Math.min(skills.maxTokens, MOST_CHARACTERS / 8) } };
    const { matches, text } = recallSkills({ root, query: bug, config });
    const ids = matches.map(({ id }) => id);
    if (ids.length > 0) await recordUse(await openRepository(root), ids);
    return text;
  } catch (error) {
    return `None could be read: ${asExpected(error).message}`;
  }
}
