import { execa } from "execa";
import { describeLargeFile } from "../../evidence/gates/large-files.js";
import { git, withoutGitLocation } from "../../platform/git.js";
import { openRepository } from "../../platform/repository.js";
import { readBranches } from "../../sandbox/branches.js";
import { findSandbox } from "../../sandbox/find.js";
import { userSide } from "../../sandbox/record.js";
import { someOf } from "../../text/text.js";
import { lineCounts, workSpan } from "../../workflows/sandboxes/changes.js";
import { type Context, output } from "../context.js";

interface Options {
  stat?: boolean;
  nameOnly?: boolean;
}

export async function run(context: Context, query: string | undefined, paths: string[], options: Options) {
  const opened = await openRepository(context.cwd);
  const sandbox = findSandbox(opened, query);
  const repository = userSide(opened);
  const { root } = repository;
  const span = await workSpan(repository, sandbox, await readBranches(repository));
  const files = await lineCounts(root, span, paths);
  const form = options.nameOnly ? "--name-only" : options.stat ? "--stat" : "--patch";
  const range = [span.from, span.to, "--", ...paths];
  const plain = ["diff", "--no-color", "--no-ext-diff", "--no-textconv", form, ...range];
  const unread = span.largeFiles.filter(({ file }) => files.some(({ path }) => path === file));
  if (unread.length > 0)
    context.note(
      `Too large to read, so shown as a small binary file: ${someOf(unread.map(describeLargeFile))}`,
    );
  if (context.json) {
    const patch = form === "--patch" ? await git(root, plain) : undefined;
    context.result({ name: sandbox.name, base: span.from, files, patch: patch && `${patch}\n` }, () => "");
  } else if (files.length === 0)
    context.note(`${sandbox.name} has no changes${paths.length > 0 ? " in those paths" : ""}.`);
  else if (output.isBlanked) process.stdout.write(`${await git(root, plain)}\n`);
  else {
    // Git gets the terminal, so the user's pager, colours and diff tool apply. Ctrl-C is then the pager's.
    process.on("SIGINT", () => {});
    const args = [...(context.interactive ? [] : ["--no-pager"]), "diff", form, ...range];
    const where = { cwd: root, env: withoutGitLocation(process.env), extendEnv: false };
    const { exitCode } = await execa("git", args, { ...where, stdio: "inherit", reject: false });
    process.exitCode = exitCode ? 1 : 0;
  }
}
