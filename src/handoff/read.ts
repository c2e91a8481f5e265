import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { STATES } from "../core/handoff-status.js";
import { documentPath } from "../platform/paths.js";
import { readText } from "../platform/read-text.js";
import { asExpected } from "../text/errors.js";
import { type PathList, parsePaths } from "./format/paths.js";
import { type HandoffContent, parseHandoff } from "./format/read.js";

export const HANDOFF_FILE = "handoff.md";

export interface Handoff extends HandoffContent {
  /** The working tree that it belongs to. */
  root: string;
  path: string;
}

/** A working tree's handoff. One that is missing or unreadable has a status that says so. */
export function readHandoff(root: string): Handoff {
  const path = documentPath(root, HANDOFF_FILE);
  try {
    const text = readText(path);
    const absent = text === undefined && { status: "no-handoff" as const, problem: undefined };
    return { root, path, ...parseHandoff(text ?? ""), ...absent };
  } catch (error) {
    return { root, path, ...parseHandoff(""), problem: asExpected(error).message.replace(/\.$/, "") };
  }
}

/** The file as it is, with its BOM and line ends. */
export function handoffBytes(root: string): Buffer | undefined {
  const path = documentPath(root, HANDOFF_FILE);
  return existsSync(path) ? readFileSync(path) : undefined;
}

export function pathsIn(root: string, section: string): PathList {
  return parsePaths(section, { root, exists: (path) => path !== "" && existsSync(join(root, path)) });
}

/** Where the work stands and what to run. */
export function handoffProgress({ status, path, fields }: Handoff) {
  const inPlace = status === "debug-in-progress" && fields.base !== undefined;
  if (fields.keptBy && status !== "unknown")
    return { status, path, next: `cst compose resume ${fields.keptBy}` };
  return { status, path, next: inPlace ? "cst verify" : STATES[status].next };
}
