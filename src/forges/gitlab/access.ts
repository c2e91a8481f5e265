import * as z from "zod";
import { tolerating } from "../../text/errors.js";
import type { Account } from "../forge.js";
import type { Rest } from "../rest.js";
import { projectPath } from "./api.js";

/** The lowest role that may push. */
const DEVELOPER = 30;
const memberSchema = z.object({ access_level: z.number() });

/** Whether a user may push to one of these projects, or is a bot that belongs to one. */
export async function mayWriteOnGitlab(api: Rest, projects: number[], { id, isApp }: Account) {
  for (const project of new Set(projects)) {
    // `all` has those who are members through a group too.
    const path = `${projectPath(project)}/members/all/${id}`;
    const member = await api
      .get("read the author's role", path, memberSchema)
      .catch(tolerating("forge-not-found"));
    if (member && (member.access_level >= DEVELOPER || (isApp && (await isBot(api, id))))) return true;
  }
  return false;
}

/** A person can take a name that looks like a bot's. */
async function isBot(api: Rest, id: string): Promise<boolean> {
  const { bot } = await api.get("read the author", `users/${id}`, z.object({ bot: z.boolean().optional() }));
  return bot === true;
}
