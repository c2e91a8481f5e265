import { gitArguments, gitEnvironment, gitFailed } from "../../platform/git.js";
import { supervise } from "../../platform/process.js";

export interface Hunk {
  commit: string;
  file: string;
  isNewFile: boolean;
  firstLine: number;
  /** The new side, every line still behind its `+` or space. */
  lines: string[];
}

// --text, as an attribute could hide a file; the rest keeps the user's settings from changing the format.
const FORMAT =
  "--patch --text --unified=2 --find-renames --no-color --no-ext-diff --no-textconv --no-relative --submodule=short --dst-prefix=b/".split(
    " ",
  );
const LONGEST_HUNK = 20_000;

/** Streams the patches of a git command, which may be far larger than memory. Binary files are left out. */
export async function eachHunk(
  root: string,
  [command, revisions]: [string[], string[]],
  onHunk: (hunk: Hunk) => void,
): Promise<void> {
  let hunk: Hunk = { commit: "", file: "", isNewFile: false, firstLine: 0, lines: [] };
  let inHeader = false;
  const next = (change: Partial<Hunk>) => {
    if (hunk.file && hunk.lines.length > 0) onHunk(hunk);
    hunk = { ...hunk, lines: [], ...change };
  };
  const args = [...command, ...FORMAT, "--end-of-options", ...revisions, "--"];
  const argv = ["git", ...gitArguments(args, ["diff.suppressBlankEmpty=false"])];
  const { exitCode, output } = await supervise(argv, {
    cwd: root,
    env: gitEnvironment(),
    stderrOnly: true,
    onLine(line) {
      if (line.startsWith("commit ")) next({ commit: line.slice("commit ".length) });
      else if (line.startsWith("diff --git ")) {
        next({ file: "", isNewFile: false });
        inHeader = true;
      } else if (line.startsWith("@@ ")) {
        next({ firstLine: Number(/\+(\d+)/.exec(line)?.[1]) });
        inHeader = false;
      } else if (inHeader) {
        hunk.isNewFile ||= line.startsWith("new file ");
        hunk.file = /^\+\+\+ "?b\/(.*?)"?\t?$/.exec(line)?.[1]?.replace(/\\(["\\])/g, "$1") ?? hunk.file;
      } else if (line.includes("\0")) hunk.file = "";
      else if (hunk.file && /^[+ ]/.test(line) && hunk.lines.push(line) === LONGEST_HUNK)
        next({ firstLine: hunk.firstLine + LONGEST_HUNK });
    },
  });
  next({});
  if (exitCode !== 0) throw gitFailed(`git ${command[0]} failed`, output);
}
