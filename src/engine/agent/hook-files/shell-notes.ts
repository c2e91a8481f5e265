import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import type { Session } from "../../../claude/session.js";
import { ensureWorkFolder } from "../../../platform/documents.js";
import { writeScratch } from "../../../platform/files.js";
import { listFolder } from "../../../platform/folders.js";
import { documentPath } from "../../../platform/paths.js";

const HOOK_AT_WORK = "hook-at-work";
/** In pauses of 50 ms: a slow hook holds a command up for five seconds at most. */
const MOST_PAUSES = 100;

/**
 * Has the agent's shell note what each of its commands writes. A hook of cst's could not: Claude Code starts it
 * together with the user's, which may have rewritten a file by the time that it looks.
 */
export class ShellNotes {
  readonly #folder: string;

  constructor(private readonly tree: string) {
    this.#folder = documentPath(tree, ".commands");
  }

  /** The session with a shell that keeps these notes, if it has a shell. */
  addTo(session: Session): Session {
    const { settings, scratchDir } = session;
    const prelude = settings.env?.CLAUDE_ENV_FILE;
    if (!prelude) return session;
    const CLAUDE_ENV_FILE = join(scratchDir, "noting-env.sh");
    writeScratch(CLAUDE_ENV_FILE, `${readFileSync(prelude, "utf8")}\n${this.#open()}`);
    return { ...session, settings: { ...settings, env: { ...settings.env, CLAUDE_ENV_FILE } } };
  }

  /** Starts afresh, and gives the lines for the shell to run before each command. */
  #open(): string {
    this.remove();
    ensureWorkFolder(this.tree);
    mkdirSync(this.#folder);
    const folder = quote(this.#folder);
    const script = join(this.#folder, "note.sh");
    writeFileSync(
      script,
      `cd ${quote(this.tree)} || exit
changed() { git ls-files -z --modified --others --exclude-standard; }
if [ $# = 0 ]; then
  pauses=0
  while [ -e ${folder}/${HOOK_AT_WORK} ] && [ $((pauses += 1)) -le ${MOST_PAUSES} ]; do sleep 0.05; done
  before=$(mktemp ${folder}/before.XXXXXX) && changed >"$before" && echo "$before"
else
  changed >"$1.after" || exit
  xargs -0 sh -c 'find "$@" -prune -cnewer "$0" -print0' "$1" <"$1.after" >"$1.written"
fi
`,
    );
    const note = `/bin/sh ${quote(script)}`;
    const onExit = `${note} "$cst_before" >/dev/null 2>&1 || :`;
    return `if cst_before=$(${note} 2>/dev/null); then trap ${quote(onExit)} EXIT; fi\n`;
  }

  /** Has commands wait for a hook that runs in the background, so that its writes do not pass for theirs. */
  holdCommands(hold: boolean): void {
    if (!this.#exists) return;
    const path = join(this.#folder, HOOK_AT_WORK);
    rmSync(path, { force: true });
    if (hold) writeFileSync(path, "", { flag: "wx" });
  }

  /** The files that the commands created, changed or deleted. */
  written(): string[] {
    return this.#commands().flatMap((name) => {
      const before = new Set(this.#paths(name));
      const added = this.#paths(`${name}.after`).filter((path) => !before.has(path));
      return [...added, ...this.#paths(`${name}.written`)];
    });
  }

  /** False when a command was killed, set an exit trap of its own, or deleted the notes. */
  get sawAll(): boolean {
    return (
      this.#exists && this.#commands().every((name) => existsSync(join(this.#folder, `${name}.written`)))
    );
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** The agent can delete the folder, or leave a link in its place. */
  get #exists(): boolean {
    return lstatSync(this.#folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  #commands(): string[] {
    return (this.#exists ? listFolder(this.#folder) : []).filter((name) => /^before\.\w+$/.test(name));
  }

  #paths(name: string): string[] {
    const path = join(this.#folder, name);
    return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8").split("\0") : [];
  }
}
