import type { PullRequestPreview } from "../../engine/frontend.js";
import { printable } from "../style.js";

/** What would be pushed and said, as the forge would show it. */
export function renderDraft(draft: PullRequestPreview): string {
  const { title, body, repository, remote, branch, target, updates } = draft;
  const rows = {
    Push: `${branch} to ${remote}`,
    ...(updates
      ? { Update: updates.url }
      : { Open: `a draft against ${target} in ${repository}`, Title: title }),
  };
  const head = Object.entries(rows).map(([label, value]) => `${label.padEnd(7)}${value}`);
  return printable(`${head.join("\n")}\n\n${body.replace(/^<!-- .* -->$|\u200b/gm, "").trim()}`);
}

export function publishQuestion({ updates }: PullRequestPreview): string {
  return updates ? "push and update the pull request" : "push and open this draft pull request";
}
