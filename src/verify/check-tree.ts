import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { removeFolder } from "../platform/folders.js";
import { git, gitList } from "../platform/git.js";
import { MB } from "../platform/read-text.js";
import type { Repository } from "../platform/repository.js";
import { KEPT_PATHS } from "../sandbox/dependencies/provide.js";
import { checkTreesFolder } from "../sandbox/record.js";
import { orNothing } from "../text/errors.js";
import { type Edit, unixText } from "./changes.js";

/** Where checks run: a repository of its own that borrows the user's objects, since some tests need `.git` to be a folder. */
export class CheckTree {
  readonly #gitDir: string;
  #made = false;

  constructor(
    private readonly repository: Repository,
    readonly path: string,
  ) {
    this.#gitDir = join(path, ".git");
  }

  /** Leaves exactly `commit` in the tree, and its installed dependencies. */
  async checkout(commit: string): Promise<void> {
    const used = this.#made;
    await this.#make(commit);
    try {
      await this.#reset(commit, used);
    } catch {
      // A check or a killed process left something that git cannot undo.
      await this.remove();
      await this.#make(commit);
      await this.#reset(commit, false);
    }
  }

  /** A commit that is `commit` with the edits made. Only this tree can check it out. */
  async variant(commit: string, edits: readonly Edit[]): Promise<string> {
    if (edits.length === 0) return commit;
    await this.#make(commit);
    // Deletions go first: a path may be a file on one side and a folder on the other.
    const commands = edits
      .toSorted((a, b) => Number(Boolean(a.to)) - Number(Boolean(b.to)))
      .map(({ path, to }) => {
        const quoted = `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
        if (!to) return `D ${quoted}\n`;
        if ("id" in to) return `M ${to.mode} ${to.id} ${quoted}\n`;
        return `M ${to.mode} inline ${quoted}\ndata ${Buffer.byteLength(to.text)}\n${to.text}\n`;
      });
    const header = `commit refs/variant\nmark :1\ncommitter cst <cst@localhost> now\ndata 13\ntest: variant\nfrom ${commit}\n`;
    return git(this.path, [...this.#location(), "fast-import", "--quiet", "--force", "--date-format=now"], {
      input: `${header}${commands.join("")}\nget-mark :1\n`,
    });
  }

  /** The tracked files that were written since the checkout. */
  rewritten(): Promise<string[]> {
    const diff = ["diff", "--name-only", "-z", "--no-ext-diff", "--ignore-submodules"];
    return gitList(this.path, [...this.#location(), ...diff]);
  }

  /** A file's text; undefined for anything but a regular file of a source file's size. */
  read(path: string): string | undefined {
    const file = join(this.path, path);
    const stats = existsSync(file) ? lstatSync(file) : undefined;
    return stats?.isFile() && stats.size <= 8 * MB ? unixText(readFileSync(file, "utf8")) : undefined;
  }

  /** Whether a link points out of the tree, where the checks could find files that were never committed. */
  leadsOutside(link: string): boolean {
    const file = join(this.path, link);
    const target = lstatSync(file).isSymbolicLink() ? resolve(dirname(file), readlinkSync(file)) : file;
    return !`${target}/`.startsWith(`${resolve(this.path)}/`);
  }

  async remove(): Promise<void> {
    this.#made = false;
    await removeFolder(this.path);
    // The last tree to go leaves nothing in the home folder. A folder that another is using is not empty.
    const parent = dirname(this.path);
    if (dirname(parent) === checkTreesFolder())
      for (const folder of [parent, dirname(parent)]) orNothing(() => rmdirSync(folder));
  }

  /** Names the git folder, so that if a check deletes it, git does not act on a repository further up. */
  #location(): string[] {
    return [`--git-dir=${this.#gitDir}`, `--work-tree=${this.path}`];
  }

  async #make(commit: string): Promise<void> {
    if (this.#made) return;
    // A tree that a killed cst left behind may have been altered by its checks, so it is never reused.
    await this.remove();
    mkdirSync(this.path, { recursive: true });
    const format = commit.length === 64 ? "sha256" : "sha1";
    await git(this.path, ["init", "--quiet", "--template=", `--object-format=${format}`]);

    // Unlike `clone --shared`, this also sees later commits of a shallow repository.
    const { commonDir } = this.repository;
    writeFileSync(join(this.#gitDir, "objects/info/alternates"), `${join(commonDir, "objects")}\n`);
    writeFileSync(
      join(this.#gitDir, "config"),
      `[lfs]\n\tstorage = ${JSON.stringify(join(commonDir, "lfs"))}\n`,
      { flag: "a" },
    );
    // Tags give builds their version. There can be thousands, which `copyEntry` is slow to copy.
    for (const file of glob.sync(["shallow", "packed-refs", "refs/tags/**"], { cwd: commonDir })) {
      mkdirSync(dirname(join(this.#gitDir, file)), { recursive: true });
      copyFileSync(join(commonDir, file), join(this.#gitDir, file));
    }
    this.#made = true;
  }

  async #reset(commit: string, used: boolean): Promise<void> {
    await git(this.path, [...this.#location(), "checkout", "--quiet", "--force", "--detach", commit]);
    const kept = KEPT_PATHS.flatMap((pattern) => ["-e", pattern]);
    if (used) await git(this.path, [...this.#location(), "clean", "-ffdxq", ...kept]);
  }
}
