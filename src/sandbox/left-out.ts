import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { kindOf } from "../ecosystems/file-kind.js";
import type { LeftOut } from "../evidence/gates/left-out.js";
import { gitList } from "../platform/git.js";
import { filesBelow, handMade, likelyOutputIn } from "./generated.js";
import { allUncommittedIn, uncommittedIn } from "./uncommitted.js";

/**
 * The edits in a tree that committing everything would not carry. Ignored source counts where it was written
 * after `since`. For a sandbox, give the user's `checkout`, whose own files it may have copies of.
 */
export async function leftOutOf(
  tree: string,
  { since, checkout }: { since: number; checkout?: string },
  status = uncommittedIn(tree),
): Promise<LeftOut[]> {
  const [entries, seen] = await Promise.all([gitList(tree, ["ls-files", "-z", "-v", "--stage"]), status]);
  const pathsOf = (pattern: RegExp) =>
    entries.filter((entry) => pattern.test(entry)).map((entry) => entry.slice(entry.indexOf("\t") + 1));
  const marked = new Set(pathsOf(/^[a-zS]/));
  const hidden =
    marked.size > 0 ? (await allUncommittedIn(tree)).files.filter((file) => marked.has(file)) : [];
  const inSubmodules = await Promise.all(pathsOf(/^. 160000 /).map((path) => editsInSubmodule(tree, path)));
  const ignored = checkout ? handMade(tree, seen.others, checkout) : outsideOutput(tree, seen.others);
  const source = ignored.filter(
    (file) => kindOf(file) === "source" && lstatSync(join(tree, file)).ctimeMs >= since,
  );
  const onlyHidden = hidden.filter((file) => !seen.files.includes(file));
  const as = (why: LeftOut["why"], files: string[]) => files.map((file) => ({ file, why }));
  return [
    ...as("submodule", inSubmodules.flat()),
    ...as("repository", seen.repositories),
    ...as("marked", onlyHidden),
    ...as("ignored", source),
  ];
}

/** cst has not seen the tools at work in a user's own checkout, so it goes by where they usually write. */
function outsideOutput(tree: string, paths: string[]): string[] {
  const isOutput = likelyOutputIn(tree);
  return paths
    .filter((path) => !isOutput(path))
    .flatMap((path) =>
      path.endsWith("/") ? filesBelow(tree, path).filter((file) => !isOutput(file)) : path,
    );
}

async function editsInSubmodule(tree: string, path: string): Promise<string[]> {
  const folder = join(tree, path);
  if (!existsSync(`${folder}/`)) return [];
  // Git says nothing about files in the folder of a submodule that was never checked out.
  if (!existsSync(join(folder, ".git"))) return filesBelow(tree, path);
  const { files, repositories } = await allUncommittedIn(folder);
  return [...files, ...repositories].map((file) => `${path}/${file}`);
}
