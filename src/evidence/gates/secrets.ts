import * as z from "zod";
import { bullets } from "../../text/markdown.js";
import { plural, someOf } from "../../text/text.js";
import { defineGate } from "../gate.js";

/** A secret that the work adds. Its value is never recorded. */
const addedSecretSchema = z.object({
  file: z.string(),
  line: z.number(),
  kind: z.string(),
  /** The commit that added it, when a later one removed it: a push would still publish it. */
  onlyIn: z.string().optional(),
});
export type AddedSecret = z.infer<typeof addedSecretSchema>;

const SECRETS_ADVICE =
  "Take them out of the branch and its history. If one is no secret, list its path under privacy.allowSecrets in .cst/config.json.";

export const secretsGate = defineGate({
  title: "Secrets",
  schema: z.array(addedSecretSchema),
  rows(found) {
    if (!found[0]) return [];
    const { file, line } = found[0];
    const advice = "if one is no secret, list its path under privacy.allowSecrets in .cst/config.json";
    return [{ level: "fail", text: `secrets added: ${listed(found)}`, advice, file, line }];
  },
  objection: (found) => ({
    code: "secrets-added",
    reason: `${plural(found.length, "secret")} added`,
    reasonFor: {
      run: `secrets are added: ${listed(found)}`,
      merge: `the work adds secrets: ${listed(found)}`,
      push: `nothing was pushed, as the work adds secrets: ${listed(found)}`,
    },
    hint: SECRETS_ADVICE,
  }),
  deadEnd(found, worktree) {
    // cst has already folded its own commits; the developer cannot rewrite a person's or a pushed one.
    const buried = found.filter(({ onlyIn }) => onlyIn);
    if (buried.length === 0) return undefined;
    return {
      code: "secret-in-history",
      reason: `A secret is in the branch's history: ${listed(buried)}.`,
      hint: `Revoke it if it was pushed. Then rewrite those commits in ${worktree} (git rebase -i), and resume.`,
    };
  },
  feedback: (found) => ({
    "Secrets that you must take out": `${bullets(found.slice(0, 50).map(describeSecret))}\nRead them from the environment instead, and delete any env file that you added. In tests and samples, use an obvious placeholder.`,
  }),
  setback: { result: "secret", journal: "added secrets", nextSubject: "Remove the secrets" },
  allowedByConfig: true,
});

export function describeSecret({ file, line, kind, onlyIn }: AddedSecret): string {
  return `${file}:${line} (${kind}${onlyIn ? `, still in commit ${onlyIn.slice(0, 7)}` : ""})`;
}

function listed(found: readonly AddedSecret[]): string {
  return someOf(found.map(describeSecret));
}
