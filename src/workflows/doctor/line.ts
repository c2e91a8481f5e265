import { CstError, messageOf } from "../../text/errors.js";
import { someLines } from "../../text/text.js";

export interface CheckupLine {
  name: string;
  /** `fail` stops runs; `warn` stops or weakens only some of them; `skip` does not apply here. */
  status: "ok" | "warn" | "fail" | "skip";
  detail: string;
  fix?: string;
  /** A program's version, or an error's code: the parts that a public report may hold. */
  version?: string;
  code?: string;
}

export type CheckupResult = Omit<CheckupLine, "name">;

/** Runs one check. An error becomes its finding, and so hides no other check. */
export async function check(
  name: string,
  look: () => CheckupResult | Promise<CheckupResult>,
  onError: "warn" | "fail" = "fail",
): Promise<CheckupLine> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    const { hint, code } =
      error instanceof CstError
        ? error
        : { hint: "Fix what this names, then run cst doctor again.", code: "error" };
    return { name, status: onError, detail: messageOf(error), fix: hint, code };
  }
}

/** `ok` with `detail` when there are no problems, else a warning that lists the first few. */
export function okOrWarn(problems: readonly string[], detail: string, fix: string): CheckupResult {
  if (problems.length === 0) return { status: "ok", detail };
  return { status: "warn", detail: someLines(problems, 5).join("\n"), fix };
}
