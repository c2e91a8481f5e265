import { quote } from "shlex";
import { findProgram } from "../platform/programs.js";
import { type Address, originOf } from "./address.js";
import type { TicketRules } from "./forge.js";

// Parts of a definition for the forges that work as GitHub does.

/** Issues that belong to one repository, and that `Closes #12` closes. */
export const REPOSITORY_ISSUES: TicketRules = {
  noun: "Issue",
  board: undefined,
  isReadableFrom: (ticket, path) => ticket.path.toLowerCase() === path.toLowerCase(),
  link: ({ path, number, url }, { isSameSite, isSameRepository }) =>
    isSameSite ? `Closes ${isSameRepository ? "" : path}#${number}` : `Ticket: ${url}`,
};

/** The issue that an address names, by a pattern that captures the repository's path and the number. */
export function issueAt(address: Address, pattern: RegExp) {
  const [, path, number] = pattern.exec(address.segments.join("/")) ?? [];
  return path ? { site: originOf(address), path, number: Number(number) } : undefined;
}

/** Git settings that make `program` its only credential helper, so that none of the user's own stores the login. */
export function credentialHelper(program: string, site: string, variables = ""): string[] {
  const path = findProgram(program);
  if (!path) return [];
  const helper = `${variables}${quote(path)} auth git-credential`;
  return ["credential.helper=", `credential.${new URL(site).origin}.helper=!${helper}`];
}
