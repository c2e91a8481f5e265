import { gitList, tryGit } from "../platform/git.js";

export interface Commit {
  id: string;
  parents: string[];
  subject: string;
  /** Author, time and subject: what a rebase leaves as it was. */
  signature: string;
}

/** One move of a branch, as its reflog has it. */
export interface ReflogEntry extends Commit {
  seconds: number;
  /** Such as `commit (amend): Fix the sum`. */
  action: string;
}

const FORMAT = "%H%n%P%n%ae %at%n%s";
const MOST_MOVES = 1000;

/** The commits in the history of `tips` and not in that of `without`, parents before children. */
export async function commitsBetween(root: string, tips: string[], without: string[]): Promise<Commit[]> {
  if (tips.every((tip) => without.includes(tip))) return [];
  const input = [...tips, ...without.map((commit) => `^${commit}`), ""].join("\n");
  const order = ["--topo-order", "--reverse"];
  const log = ["log", "--no-show-signature", "-z", `--format=${FORMAT}`, ...order, "--stdin"];
  return (await gitList(root, log, { input })).map((entry) => parse(entry.split("\n")));
}

/** Where a ref has stood, newest first. Empty where git keeps no reflog. */
export async function reflogOf(root: string, ref: string): Promise<ReflogEntry[]> {
  const { stdout } = await tryGit(root, [
    ...["log", "--walk-reflogs", "--no-show-signature", "-z", `--max-count=${MOST_MOVES}`],
    ...["--date=unix", `--format=%gd%n%gs%n${FORMAT}`, ref, "--"],
  ]);
  return stdout
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [selector = "", action = "", ...lines] = entry.split("\n");
      return { ...parse(lines), action, seconds: Number(/(\d+)\}$/.exec(selector)?.[1]) };
    });
}

/** `1a2b3c4 Fix the sum` */
export function describeCommit({ id, subject }: Pick<Commit, "id" | "subject">): string {
  return `${id.slice(0, 7)} ${subject}`;
}

/** Those of `commits` that no other of them has as a parent. */
export function newestOf(commits: readonly Commit[]): string[] {
  const parents = new Set(commits.flatMap((commit) => commit.parents));
  return commits.map(({ id }) => id).filter((id) => !parents.has(id));
}

function parse([id = "", parents = "", author, subject = ""]: string[]): Commit {
  return { id, parents: parents.split(" ").filter(Boolean), subject, signature: `${author} ${subject}` };
}
