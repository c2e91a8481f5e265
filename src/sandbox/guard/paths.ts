import { readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import ignore from "ignore";
import { isInside, realEntry, realTarget, statsOf } from "../../platform/real-path.js";
import { findSecrets } from "../../privacy/secrets/find.js";
import { allowingLine, type Policy } from "./policy.js";

/**
 * - `content`: the file is written, through any link
 * - `remove`: the entry goes, with all below it
 * - `folder`: a folder is made, or unnamed files in it change
 * - `arriving`: a file of this name is copied, moved or linked to the path, or into it if it is a folder
 */
export type WriteKind = "content" | "remove" | "folder" | { arriving: string; replacesLink: boolean };

const DEVICES =
  /^\/(dev\/(null|zero|tty|std(in|out|err)|fd\/\d+|(tcp|udp)\/[^/]+\/\d+)|proc\/self\/fd\/\d+)$/;

const ENVIRONMENT = /^\/proc\/.+\/environ$/;

/** Why the agent may not change an absolute path, or undefined. */
export function refuseWrite(
  policy: Policy,
  path: string,
  change: WriteKind,
  by: "shell" | "tool",
): string | undefined {
  if (by === "shell" && change !== "remove" && DEVICES.test(path)) return undefined;
  const target = affectedPath(path, change);
  if (isInside(policy.tree, target)) return refuseInTree(policy, target, change);
  const within = (folders: string[]) => folders.some((folder) => isInside(folder, target));
  const instead = `Work in ${policy.tree}, with scratch files in ${by === "shell" ? "$TMPDIR" : ".cst/work/"}.`;
  if (within(policy.writable) && !/\/\.git(\/|$)/.test(target)) return undefined;
  if (within(policy.offLimits)) return `${target} is the user's, and no part of your sandbox. ${instead}`;
  if (by === "shell" && within(policy.temporary)) return undefined;
  const folder = change === "folder" || dirname(target) === "/" ? target : dirname(target);
  return `${target} is outside your sandbox. ${instead} ${allowingLine("allowWrite", folder)}`;
}

/** Why the agent may not read an absolute path, or undefined. */
export function refuseRead(policy: Policy, path: string): string | undefined {
  const target = realTarget(path);
  if (ENVIRONMENT.test(target))
    return `${path} holds the user's credentials. For your own variables, run env.`;
  if (!policy.denyRead.some((denied) => isInside(denied, target))) return undefined;
  return `${target} is withheld from this role. Carry on without it.${isInside(policy.tree, target) ? "" : ` ${allowingLine("allowRead", target)}`}`;
}

function affectedPath(path: string, change: WriteKind): string {
  if (typeof change === "string")
    return change === "remove" && !path.endsWith("/") ? realEntry(path) : realTarget(path);
  const file = statsOf(realTarget(path))?.isDirectory() ? `${path}/${change.arriving}` : path;
  return change.replacesLink ? realEntry(file) : realTarget(file);
}

function refuseInTree(policy: Policy, target: string, change: WriteKind): string | undefined {
  const name = relative(policy.tree, target);
  if (policy.access === "read") return "This role only reads. Put what should change in your answer.";
  if (name === "")
    return change === "remove" ? "That is your whole sandbox. Remove only what the task needs." : undefined;
  if (/(^|\/)\.git(\/|$)/i.test(name)) return `${name} is git's own. Edit the files; cst makes the commits.`;
  if (policy.writeOnly && name.toLowerCase() === ".cst/work/handoff.md")
    return `${name} is the user's. Put what it should say in your answer.`;
  if (isInside(".cst/work", name) || (name === ".cst" && change === "folder")) return undefined;
  if (isInside(".cst", name.toLowerCase()))
    return `${name} configures cst, and only the user changes it. Keep your notes in .cst/work/.`;
  if (change === "folder") return undefined;

  const listed = statsOf(target)?.isDirectory() ? `${name}/` : name;
  const test = (patterns: string[]) =>
    ignore({ allowRelativePaths: true, ignorecase: false }).add(patterns).test(listed);
  const { ignored, rule } = test(policy.protect);
  const below =
    change === "remove" &&
    policy.protect.find((pattern) => pattern.replace(/^\//, "").startsWith(`${name}/`));
  const pattern = ignored ? (rule?.pattern ?? name) : below;
  if (pattern === "*")
    return `${name} is outside the handoff's "Files in play". Solve the task without changing it, or report that you are blocked. Scratch files go in $TMPDIR.`;
  if (pattern) {
    return `${name} is protected. Solve the task without changing it, or report that you are blocked. To allow it, the user removes ${JSON.stringify(pattern)} from "protect" in .cst/config.json or from the handoff's "Must not touch".`;
  }
  if (policy.writeOnly && !test(policy.writeOnly).ignored)
    return `This role may write only ${[...policy.writeOnly, ".cst/work/"].join(", ")}. Describe other changes in your answer.`;
  return undefined;
}

const STAND_IN = /\[redacted [^\]\n]+\]/;

/** Why `text` may not replace a file: the agent saw the file redacted, and would write that over the real key. */
export function refuseStandIn(path: string, text: string): string | undefined {
  const standIn = STAND_IN.exec(text)?.[0];
  if (!standIn || !statsOf(path)?.isFile()) return undefined;
  const present = readFileSync(path, "utf8");
  if (present.includes(standIn)) return undefined;
  if (!standIn.startsWith("[redacted value of ") && findSecrets(present).length === 0) return undefined;
  return `${standIn} only stands for a secret in what you were shown, and would replace the real text in ${path}. Edit the lines around it.`;
}
