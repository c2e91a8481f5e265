import type { Command } from "commander";
import { CstError } from "../text/errors.js";

/** The commands that work on native Windows. The rest depend on /bin/sh and process groups. */
const PORTABLE = /^(route|skills|explore|config|completion|handoff (status|context))( |$)/;

/** Stops a command that cannot work on native Windows, before it changes anything. */
export function refuseOnWindows(command: Command): void {
  const words = [];
  for (let at = command; at.parent; at = at.parent) words.unshift(at.name());
  if (PORTABLE.test(words.join(" "))) return;
  throw new CstError(
    "unsupported-platform",
    `cst ${words.join(" ")} needs Linux, macOS or WSL 2. On native Windows, only route, skills, explore, config and completion run.`,
    "Run wsl --install, then install Node, Claude Code and cst inside WSL, and keep the repository there too.",
  );
}
