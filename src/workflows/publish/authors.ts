import pLimit from "p-limit";
import type { Account, Comment, Feedback, Forge } from "../../forges/forge.js";
import { asExpected, CstError } from "../../text/errors.js";
import { oneLine, plural, someOf } from "../../text/text.js";

const LOOKUPS_AT_ONCE = 4;
const MOST_NAMED = 30;
const OPENER_LEFT_OUT = {
  author: "someone else",
  text: "(Left out by cst. Where the replies do not say what to change without it, ask instead of guessing.)",
};

/** Keeps what people with write access and the repository's own apps said, comment by comment. */
export async function admitFeedback(forge: Forge, number: number, feedback: Feedback) {
  const { changeRequests, threads, remarks, jobs } = feedback;
  const all = [...changeRequests, ...threads.flatMap(({ comments }) => comments), ...remarks];
  const open = all.filter(({ internal }) => !internal);
  const accounts = open.flatMap(({ account }) => account ?? []);
  const access = await accessOf(forge, number, accounts);
  // A deleted account has no access.
  const answerFor = ({ account }: Comment) => (account && access.get(account.id)) ?? false;
  const isAdmitted = (comment: Comment) => !comment.internal && answerFor(comment) === true;

  const outsiders = open.filter((comment) => answerFor(comment) === false);
  const doubtful = open.filter((comment) => answerFor(comment) instanceof CstError);
  const notWriters = `${leftOut(outsiders)}: only people with write access give feedback.`;
  const refusal = [...access.values()].find((answer) => answer instanceof CstError);
  const unchecked =
    refusal &&
    new CstError(
      "access-unknown",
      `${leftOut(doubtful)}, as their write access could not be checked. ${refusal.message}`,
      "Use a login that may read this repository's permissions, or pass their words on yourself with --message.",
    );
  return {
    changeRequests: changeRequests.filter(isAdmitted),
    threads: threads
      .filter(({ comments }) => comments.some(isAdmitted))
      .map((thread) => ({
        ...thread,
        // Without a word of the comment that it answers, "Agreed, do that" would read as a whole request.
        comments: thread.comments.flatMap((comment, index) =>
          isAdmitted(comment) ? comment : index === 0 ? { ...comment, ...OPENER_LEFT_OUT } : [],
        ),
      })),
    remarks: remarks.filter(isAdmitted),
    jobs,
    /** For the user: what was left out, and why. */
    warnings: [...(outsiders.length > 0 ? [notWriters] : []), ...internalWarning(all)],
    /** Set when the forge would not say whether some author may write. */
    unchecked,
  };
}

/** A model that has read an internal note may repeat it anywhere, the code included, so none gets to. */
export function internalWarning(comments: readonly Comment[]): string[] {
  const { length } = comments.filter(({ internal }) => internal);
  if (length === 0) return [];
  return [`Left out ${plural(length, "internal note")}, which the pull request's readers may not see.`];
}

async function accessOf(forge: Forge, number: number, accounts: Account[]) {
  const distinct = new Map(accounts.map((account) => [account.id, account]));
  const answers = await pLimit(LOOKUPS_AT_ONCE).map(distinct.values(), async (account) => {
    const answer = await forge.mayWrite(account, number).catch(asExpected);
    return [account.id, answer] as const;
  });
  return new Map(answers);
}

function leftOut(comments: Comment[]): string {
  const authors = [...new Set(comments.map(({ author }) => oneLine(author)))];
  return `Left out ${plural(comments.length, "comment")} by ${someOf(authors, MOST_NAMED)}`;
}
