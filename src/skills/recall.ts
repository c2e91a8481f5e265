import type { Config } from "../platform/config/schema.js";
import { asExpected } from "../text/errors.js";
import { asParagraphs } from "../text/text.js";
import { type Library, openLibrary, type Skill } from "./library.js";
import { scoreAll } from "./rank.js";
import { readLesson } from "./skill.js";

export interface SkillMatch {
  id: string;
  title: string;
  score: number;
}

export interface Recall {
  /** The skills in `text`, best first. */
  matches: SkillMatch[];
  /** Ready for a prompt; empty when nothing matches. */
  text: string;
  /** Files that could not be used, and matches that were too long. For the user, not the model. */
  problems: string[];
}

interface RecallRequest {
  /** Undefined outside a repository, where only the user's skills count. */
  root: string | undefined;
  query: string;
  config: Pick<Config, "skills">;
}

const PREFACE = "Lessons from earlier work that may bear on this task. Check each against the code.";
const BYTES_PER_TOKEN = 4;

/** The skills that fit a task, within the configured number, threshold and token budget. */
export function recallSkills({ root, query, config }: RecallRequest): Recall {
  const { topK, maxTokens } = config.skills;
  const recall: Recall = { matches: [], text: "", problems: [] };
  if (topK === 0) return recall;
  const library = openLibrary(root);
  const { problems } = library;
  recall.problems = problems;
  for (const { skill, score } of bestMatches(library, query, config.skills)) {
    try {
      const { title, body, files } = readLesson(skill.path);
      const about = files.length > 0 && `Files: ${files.join(", ")}`;
      const text = asParagraphs([recall.text || PREFACE, `## ${title}`, body, about]);
      // Half a lesson could give the symptom without the cure, so a skill goes in whole or not at all.
      if (Buffer.byteLength(text) > maxTokens * BYTES_PER_TOKEN) {
        problems.push(
          `${skill.path} matches but does not fit in ${maxTokens} tokens. Shorten it, or raise skills.maxTokens.`,
        );
        continue;
      }
      recall.text = text;
      recall.matches.push({ id: skill.id, title, score });
    } catch (error) {
      problems.push(asExpected(error).message);
    }
  }
  return recall;
}

/** At most `topK` skills that reach the threshold, best first. */
export function bestMatches(
  { skills, postings }: Library,
  query: string,
  { topK, threshold }: Pick<Config["skills"], "topK" | "threshold">,
): { skill: Skill; score: number }[] {
  if (skills.length === 0) return [];
  const matches: { skill: Skill; score: number }[] = [];
  scoreAll(postings, query).forEach((exact, position) => {
    const [skill, score] = [skills[position], Math.round(exact * 1000) / 1000];
    if (skill && score > 0 && score >= threshold) matches.push({ skill, score });
  });
  return matches.sort((a, b) => b.score - a.score || (a.skill.id < b.skill.id ? -1 : 1)).slice(0, topK);
}
