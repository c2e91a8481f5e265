import { writeSync } from "node:fs";
import type { Command } from "commander";
import { exposedTerms, nameBlanker, rememberAliasedSession } from "../../privacy/unaliased.js";
import { CstError } from "../../text/errors.js";
import { output } from "../context.js";

const CAUSE = "Private names are listed here, and this conversation does not alias them";
const REMEDY = "Start one that does, in a terminal: cst privacy run -- claude";

/** The handoff's commands that only report. The others are the plugin's steps, which have Claude read and edit it. */
const REPORTS = /^(status|archives)$/;

/** For a command whose output Claude Code will send to the model: keeps listed names out of it. */
export function keepNamesFromClaude(command: Command): void {
  // Only the user sees the status line, and the plugin's hooks are handled by `answerHook`.
  if (command.name() === "statusline" || process.env.CST_HOOK) return;
  const terms = exposedTerms(process.cwd());
  if (terms.length === 0) return;
  if (command.parent?.name() === "handoff" && !REPORTS.test(command.name()))
    throw new CstError("privacy-unaliased", `${CAUSE}, so cst hands it nothing.`, REMEDY);

  output.isBlanked = true;
  const blank = nameBlanker(terms);
  let blankedAny = false;
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream);
    stream.write = (chunk, ...rest: unknown[]) => {
      const text = typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
      const blanked = blank(text);
      blankedAny ||= blanked !== text;
      return Reflect.apply(write, stream, [blanked === text ? chunk : blanked, ...rest]);
    };
  }
  process.on("exit", () => blankedAny && writeSync(2, `${CAUSE}, so they read [private]. ${REMEDY}\n`));
}

/** What one of the plugin's hooks answers in place of the handoff; undefined where names are safe. */
export function answerHook(cwd: string, hook: string): object | undefined {
  rememberAliasedSession();
  if (exposedTerms(cwd).length === 0) return undefined;
  if (hook === "prompt") {
    const reason = `cst: Nothing was sent: this conversation was aliased, and its history holds the real names. Leave it, then: cst privacy run -- claude --resume ${process.env.CLAUDE_CODE_SESSION_ID}`;
    return { decision: "block", reason };
  }
  const notice = `cst: ${CAUSE}, so cst hands it nothing. What you type, its history and the files that Claude reads are sent as they are. ${REMEDY}`;
  return {
    systemMessage: `${notice} (add --resume to go on with an earlier one)`,
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: notice },
  };
}
