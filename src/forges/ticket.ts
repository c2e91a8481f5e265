import * as z from "zod";
import { FORGE_KINDS } from "../platform/config/forge.js";

/** The issue or work item that a task came from. */
export const ticketSchema = z.object({
  kind: z.enum(FORGE_KINDS),
  /** The server's address; on Azure DevOps, the organisation's. */
  site: z.string(),
  /** `owner/repository`; empty on Azure DevOps, which numbers work items per organisation. */
  path: z.string(),
  number: z.number(),
  url: z.string(),
  title: z.string(),
  /** Fewer people may read it than may read the code at `path`, or it was moved to where that may be so. */
  confidential: z.boolean(),
  /** Everyone who can reach its server may read it. */
  public: z.boolean().optional(),
  /** Whether the work's branch, commits and pull request were kept free of its words. */
  withheld: z.boolean().optional(),
});
export type Ticket = z.infer<typeof ticketSchema>;

/** A pull request, and the commit that cst last saw at its head. */
export const publicationSchema = z.object({
  /** The address of the repository that it asks to change. */
  repository: z.string(),
  number: z.number(),
  url: z.string(),
  branch: z.string(),
  target: z.string(),
  commit: z.string(),
});
export type Publication = z.infer<typeof publicationSchema>;
export type PullRequestRef = Omit<Publication, "commit">;
