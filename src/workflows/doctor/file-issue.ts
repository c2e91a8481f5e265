import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { githubApi } from "../../forges/github/api.js";
import { usageError } from "../../text/errors.js";
import type { BugReport } from "./report.js";

export interface Tracker {
  site: string;
  /** `owner/name`. */
  path: string;
}

const ADDRESS = /^(https:\/\/[\w.:-]+\/)?(\w[\w.-]*\/(?!\.+(?:\/|$))[\w.-]+?)(?:\.git|\/issues)?\/?$/;

const bugsSchema = z.object({
  bugs: z.union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)]),
});

/** The GitHub repository to file in: `given`, else the one that cst's package.json names. */
export function findTracker(given: string | undefined): Tracker {
  const address = given ?? bugsSchema.safeParse(manifest).data?.bugs;
  if (address === undefined) {
    throw usageError(
      "This copy of cst names no issue tracker.",
      "Name the repository that you got it from: cst doctor --file-issue --repo OWNER/NAME",
    );
  }
  const [, site, path] = ADDRESS.exec(address) ?? [];
  if (!path)
    throw usageError(`"${address}" is not a GitHub repository.`, "Give OWNER/NAME, or its https URL.");
  // As gh itself reads OWNER/NAME.
  return { site: site?.slice(0, -1) ?? `https://${process.env.GH_HOST || "github.com"}`, path };
}

/** Opens the issue with the user's gh, and gives its URL. */
export async function fileIssue({ site, path }: Tracker, report: BugReport): Promise<string> {
  const route: [string, string] = ["POST", `repos/${path}/issues`];
  const api = githubApi(site, undefined);
  return (await api.send(`open an issue in ${path}`, route, report, z.object({ html_url: z.string() })))
    .html_url;
}
