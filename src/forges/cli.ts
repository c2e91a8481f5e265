import { tmpdir } from "node:os";
import * as z from "zod";
import { supervise } from "../platform/process.js";
import { findProgram } from "../platform/programs.js";
import { CstError } from "../text/errors.js";
import { parseJson } from "../text/json.js";
import { clip, oneLine } from "../text/text.js";

/** A forge's own command-line tool, aimed at one site. */
export interface Cli {
  program: string;
  site: string;
  env: Record<string, string | undefined>;
  /** What to tell a user who lacks it, and one who is logged out. */
  install: string;
  login: string;
  /** Its own words for a failure, beyond the HTTP statuses that all of them print. */
  says: { loggedOut: RegExp; notFound?: RegExp; noExtension?: { words: RegExp; name: string } };
  signal: AbortSignal | undefined;
}

export interface Call {
  /** Completes "could not …". */
  purpose: string;
  args: string[];
  input?: string;
}

const IDLE_MS = 120_000;
const LOGGED_OUT = /HTTP 401|401 Unauthorized|invalid_(token|grant)/i;
const NOT_FOUND = /HTTP 404/;

const problemSchema = z.object({ errors: z.array(z.object({ message: z.string() })) });

/** Runs the tool, with no shell and no terminal, handing over each line that it prints. */
export async function callForLines(cli: Cli, call: Call, onLine: (line: string) => void): Promise<void> {
  const { program, signal } = cli;
  const path = findProgram(program);
  if (!path) throw new CstError("forge-cli-missing", `${program} is not on PATH.`, cli.install);
  let last = "";
  const { exitCode, ended, output } = await supervise([path, ...call.args], {
    // Inside a checkout, these tools take their defaults from its remotes.
    cwd: tmpdir(),
    env: { ...process.env, NO_COLOR: "1", CLICOLOR_FORCE: undefined, ...cli.env },
    input: call.input,
    signal,
    idleMs: IDLE_MS,
    stderrOnly: true,
    onLine(line) {
      last = line;
      onLine(line);
    },
  });
  signal?.throwIfAborted();
  if (exitCode === 0) return;
  const details = problemSchema.safeParse(parseJson(last)).data?.errors.map(({ message }) => message) ?? [];
  const said = [output.trim(), ...details.filter((detail) => !output.includes(detail))].join(" ");
  throw failure(cli, call, ended === "idle" ? `no answer for ${IDLE_MS / 1000} seconds` : said);
}

export async function callForJson<Answer>(cli: Cli, call: Call, schema: z.ZodType<Answer>): Promise<Answer> {
  const lines: string[] = [];
  await callForLines(cli, call, (line) => lines.push(line));
  const parsed = schema.safeParse(parseJson(lines.join("\n")));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw failure(cli, call, `the answer has an unexpected form (${issue?.path.join(".")}: ${issue?.message})`);
}

/** A call that failed for a cause that only the tool's own words tell. */
class CallError extends CstError {
  constructor(
    message: string,
    site: string,
    readonly said: string,
  ) {
    super("forge-failed", message, `Check your connection and your rights on ${site}, then try again.`, 1);
  }
}

/** Whether a call failed with the tool printing `words`. */
export function cliSaid(error: unknown, words: string): boolean {
  return error instanceof CallError && error.said.includes(words);
}

function failure({ program, site, install, login, says }: Cli, { purpose }: Call, said: string): CstError {
  const { noExtension } = says;
  if (noExtension?.words.test(said))
    return new CstError("forge-cli-missing", `${program} lacks its ${noExtension.name} extension.`, install);
  if (LOGGED_OUT.test(said) || says.loggedOut.test(said))
    return new CstError("forge-logged-out", `${program} is not logged in to ${site}.`, login);
  const noise = new RegExp(`Traceback \\(most recent[^]*|^WARNING:.*|^(${program}|ERROR): `, "gm");
  const message = `${program} could not ${purpose}: ${clip(oneLine(said.replace(noise, "")), 400)}`;
  if (!NOT_FOUND.test(said) && !says.notFound?.test(said)) return new CallError(message, site, said);
  const hint = `Check that it exists, and that your login to ${site} may see it.`;
  return new CstError("forge-not-found", message, hint, 1);
}
