import { CstError } from "../text/errors.js";

/** A problem with the account, not the task: the run can resume once it is fixed. */
export class AccountError extends CstError {
  constructor(cause: string) {
    super(
      "account",
      `Claude Code cannot use your account: ${cause}`,
      "Check the login, key or cloud credentials (claude auth status), and the account's credit and spending limit.",
    );
  }
}

/** Claude Code's kinds of API error that no retry fixes, and that any other task would meet too. */
const ACCOUNT_KINDS = [
  "authentication_failed",
  "oauth_org_not_allowed",
  "account_on_hold",
  "verification_required",
  "billing_error",
  "cloud_credential_error",
];

const ACCOUNT_STATUSES = [401, 402, 403, 407];

/** The API and gateways report these as a 400 or a 429, which Claude Code passes on with no kind of their own. */
const ACCOUNT_WORDS = new RegExp(
  [
    "reached your (specified )?(workspace )?API usage limits",
    "credit balance is too low|out of extra usage",
    "expired[ _](api )?key|key (has )?expired",
    "disabled organi[sz]ation|(organi[sz]ation|account|workspace) (has been|is) (disabled|suspended|archived)",
    "subscription (has )?(ended|expired)",
    "updated our (consumer |commercial )?terms",
    "insufficient[ _](credits?|quota|balance|funds)|exceeded your current quota",
    "budget has been exceeded|spend(ing)? (limit|cap)",
  ].join("|"),
  "i",
);

/** Whether an API error is about the account: its credentials, its credit or a suspension. */
export function isAccountError(
  kind: string | undefined,
  status: number | null | undefined,
  message = "",
): boolean {
  return (
    ACCOUNT_KINDS.includes(kind ?? "") ||
    ACCOUNT_STATUSES.includes(status ?? 0) ||
    ACCOUNT_WORDS.test(message)
  );
}
