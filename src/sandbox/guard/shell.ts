import { homedir } from "node:os";
import { basename, dirname } from "node:path";
import { isInside, realTarget } from "../../platform/real-path.js";
import { orNothing } from "../../text/errors.js";
import { clip } from "../../text/text.js";
import { insteadOf, onlyReads, parseGit } from "./git.js";
import { refuseRead, refuseStandIn, refuseWrite, type WriteKind } from "./paths.js";
import type { Policy } from "./policy.js";
import { isHarmless, operandsOf, valuesOf, writesOf } from "./programs.js";
import { matchesOf, refuseIndirectRead } from "./reads.js";
import { actionsOf, type ShellAction } from "./shell-actions.js";
import { locate, UNKNOWN } from "./shell-words.js";

/** Why a command line must not run, or undefined. What only shows at run time is left to the OS sandbox. */
export function refuseCommand(whole: Policy, command: string, cwd: string): string | undefined {
  const policy = { ...whole, denyRead: whole.denyRead.filter((path) => !whole.leftToOs?.includes(path)) };
  const variables = { ...leadingToWithheld(policy), HOME: homedir(), TMPDIR: policy.temporary[0] ?? UNKNOWN };
  const actionsIn = (source: string, from: string) =>
    actionsOf(source, { cwd: from, variables: new Map(Object.entries(variables)) });
  // The user wrote these, and cst runs them too.
  if (policy.onlyChecks?.includes(command.trim()) && realTarget(cwd) === policy.tree) return undefined;
  // A check with bad syntax allows nothing, and must not stop every other command.
  const checks = (policy.onlyChecks ?? [])
    .flatMap((check) => orNothing(() => actionsIn(check, policy.tree)) ?? [])
    .flatMap((action) => (action.kind === "run" ? [action.argv] : []));
  const refuse = (action: ShellAction) =>
    refuseAction(policy, action, checks) ??
    (action.kind === "write" ? refuseStandIn(action.path, command) : undefined);
  return firstOf(actionsIn(command, cwd), refuse)?.replaceAll(UNKNOWN, "…");
}

/** The variables that name a withheld file or a folder above one, such as KUBECONFIG and XDG_CONFIG_HOME. */
function leadingToWithheld({ denyRead }: Policy): Record<string, string> {
  const leads = (value: string) =>
    value.startsWith("/") && denyRead.some((path) => isInside(value, path) || isInside(path, value));
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = ""]) =>
      name !== "OLDPWD" && leads(value) ? [[name, value]] : [],
    ),
  );
}

function refuseAction(policy: Policy, action: ShellAction, checks: string[][]): string | undefined {
  if (action.kind !== "run")
    return (
      firstOf(matchesOf(action.path), (path) => refuseRead(policy, path)) ??
      (action.kind === "write" ? refuseChange(policy, action.path, "content") : undefined)
    );
  const { argv, cwd } = action;
  const isCheck = checks.some((check) => check.every((word, index) => word === argv[index]));
  const reason =
    firstOf(argv.slice(1), (arg) => refuseRead(policy, locate(cwd, arg))) ??
    (policy.noOsSandbox && !isCheck ? refuseIndirectRead(policy, argv, cwd) : undefined) ??
    firstOf(writesOf(argv), ({ path, change }) => refuseChange(policy, locate(cwd, path), change));
  if (reason) return reason;
  if (basename(argv[0] ?? "") === "git") return refuseGit(policy, argv.slice(1), cwd);
  if (!policy.onlyChecks || isHarmless(argv) || (isCheck && isInside(policy.tree, realTarget(cwd))))
    return undefined;
  return `\`${clip(argv.join(" "), 80)}\` cannot run here. ${limits(policy)}`;
}

function refuseChange(policy: Policy, path: string, change: WriteKind): string | undefined {
  const unknownAt = path.search(policy.onlyChecks ? /[\uE000{]|[*?[].*\//u : /\uE000/u);
  if (unknownAt === -1) return refuseWrite(policy, path, change, "shell");
  if (policy.onlyChecks) return `Spell out the path to write: ${clip(path, 200)} is only known at run time.`;
  const folder = dirname(path.slice(0, unknownAt + 1));
  // A name that is still open may turn out to be the tree, or a temporary folder.
  const open = [policy.tree, "/dev/fd", ...policy.temporary, ...policy.writable].some((allowed) =>
    allowed.startsWith(path.slice(0, unknownAt)),
  );
  return open ? undefined : refuseWrite(policy, folder, "folder", "shell");
}

function refuseGit(policy: Policy, args: string[], cwd: string): string | undefined {
  const call = parseGit(args);
  const folder = call.folders.reduce(locate, cwd);
  if (onlyReads(call)) {
    const outputs = valuesOf(call.args, call.verb === "archive" ? ["-o", "--output"] : ["--output"]);
    return firstOf(outputs, (path) => refuseChange(policy, locate(folder, path), "content"));
  }
  if (call.verb !== "push" && !policy.onlyChecks) {
    // These touch the files alone, or a scratch repository.
    if (call.verb === "apply" && !call.args.some((arg) => /^(--(index|cached|3way)|-3)$/.test(arg)))
      return refuseChange(policy, folder, "folder");
    const operands = operandsOf(call.args, ["-b", "--branch", "--depth"]);
    const made = call.verb === "init" ? operands[0] : call.verb === "clone" ? operands[1] : undefined;
    const target = locate(folder, made ?? ".");
    if (target.startsWith(UNKNOWN) || policy.temporary.some((path) => isInside(path, realTarget(target))))
      return undefined;
  }
  return `\`git ${call.verb}\` is not allowed: git is read-only in your sandbox. ${insteadOf(call.verb)}`;
}

function limits({ access, onlyChecks = [] }: Policy): string {
  if (access === "read") return "This role only reads.";
  const checks = onlyChecks.map((check) => `\`${check}\`, `).join("");
  return `This machine has no OS sandbox, so your shell runs only ${checks}read-only commands, and mkdir, cp, mv and rm. Change files with Edit and Write. To allow more, the user installs bubblewrap and socat, or adds the command to "checks" in .cst/config.json.`;
}

function firstOf<T>(items: T[], refuse: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const reason = refuse(item);
    if (reason) return reason;
  }
  return undefined;
}
