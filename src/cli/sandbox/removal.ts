import { asLines, plural } from "../../text/text.js";
import type { Kept } from "../../workflows/cleanup/clean-sandboxes.js";
import { archiveNotes, type Removal } from "../../workflows/cleanup/remove-sandbox.js";
import type { Context } from "../context.js";
import { printable } from "../style.js";

/** What went and, after --force, how to get it back. */
export function renderRemoval(removal: Removal, cwd: string): string {
  const { name, branch, worktree, branchKept, discarded, rescued, archive } = removal;
  const lines = [
    `${archive ? "Removed" : "Would remove"} ${name}${branchKept ? `; the branch ${branch} stays` : ""}.`,
  ];
  lines.push(...discarded.map((loss) => `  ${archive ? "Discarded" : "Would discard"} ${loss}`));
  lines.push(...archiveNotes(removal).map((note) => `  ${note}`));
  if (!archive) return printable(lines.join("\n"));
  for (const { what, ref } of rescued.filter(({ ref }) => discarded.length > 0 || !ref.endsWith("/branch"))) {
    const isRef = ref.startsWith("refs/");
    const copy = `${name}-${isRef ? ref.split("/").at(-1) : ref.slice(0, 7)}`;
    lines.push(
      `  To get back ${what}${isRef ? "" : " (with a secret, so under no ref)"}: git branch ${copy} ${ref}`,
    );
  }
  if (removal.documents) lines.push(`  Its documents are in ${removal.documents}`);
  if (`${cwd}/`.startsWith(`${worktree}/`))
    lines.push("  Your shell is still in its folder: change to another.");
  return printable(lines.join("\n"));
}

/** Prints the result of removing many. Keeping one to save work is no failure; git refusing is. */
export function reportCleaning(
  context: Context,
  { problems, ...result }: { removed: Removal[]; kept: Kept[]; problems: string[] },
  summary: string,
): void {
  for (const problem of problems) context.warn(problem);
  if (result.kept.some(({ code }) => code.endsWith("-failed"))) process.exitCode = 1;
  const withWork = result.kept.filter(({ code }) => code === "sandbox-has-work").length;
  context.result(result, ({ removed, kept }) =>
    asLines([
      ...removed.map((removal) => renderRemoval(removal, context.cwd)),
      ...kept.map(({ reason }) => `Kept: ${printable(reason)}`),
      summary,
      withWork > 0 &&
        `${plural(withWork, "sandbox has", "sandboxes have")} work: land it with cst sandbox merge, or discard it with --force.`,
    ]),
  );
}
