import { tmpdir } from "node:os";
import * as z from "zod";
import { supervise } from "../platform/process.js";
import { findProgram } from "../platform/programs.js";
import { CstError } from "../text/errors.js";
import { parseJson } from "../text/json.js";
import { clip } from "../text/text.js";

/** A forge's own command-line tool, aimed at one site. */
export interface Cli {
  program: string;
  site: string;
  env: Record<string, string | undefined>;
  /** What to tell a user who lacks it, and one who is logged out. */
  install: string;
  login: string;
  signal: AbortSignal | undefined;
}

export interface Call {
  /** Completes "could not …". */
  purpose: string;
  args: string[];
  input?: string;
}

const IDLE_MS = 120_000;
const LOGGED_OUT =
  /HTTP 401|401 Unauthorized|auth login|_TOKEN environment variable|run the login command|requires user authentication|TF400813|invalid_(token|grant)/i;
const NOT_FOUND = /HTTP 404|Could not resolve to a|TF401232|TF401019|TF401180|TF200016/;
const NO_EXTENSION = /misspelled or not recognized|requires the extension/;

const problemSchema = z.object({ errors: z.array(z.object({ message: z.string() })) });

/** Runs the tool, with no shell and no terminal, handing over each line that it prints. */
export async function stream(cli: Cli, call: Call, onLine: (line: string) => void): Promise<void> {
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

export async function readJson<Schema extends z.ZodType>(
  cli: Cli,
  call: Call,
  schema: Schema,
): Promise<z.infer<Schema>> {
  const lines: string[] = [];
  await stream(cli, call, (line) => lines.push(line));
  const parsed = schema.safeParse(parseJson(lines.join("\n")));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw failure(cli, call, `the answer has an unexpected form (${issue?.path.join(".")}: ${issue?.message})`);
}

function failure({ program, site, install, login }: Cli, { purpose }: Call, said: string): CstError {
  if (NO_EXTENSION.test(said))
    return new CstError("forge-cli-missing", `${program} lacks its azure-devops extension.`, install);
  if (LOGGED_OUT.test(said))
    return new CstError("forge-logged-out", `${program} is not logged in to ${site}.`, login);
  const cause = clip(
    said
      .replace(/Traceback \(most recent[\s\S]*|^WARNING:.*|^(gh|glab|ERROR): /gm, "")
      .replace(/\s+/g, " ")
      .trim(),
    400,
  );
  const message = `${program} could not ${purpose}: ${cause}`;
  return NOT_FOUND.test(said)
    ? new CstError(
        "forge-not-found",
        message,
        `Check that it exists, and that your login to ${site} may see it.`,
        1,
      )
    : new CstError(
        "forge-failed",
        message,
        `Check your connection and your rights on ${site}, then try again.`,
        1,
      );
}
