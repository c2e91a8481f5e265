import { clip, plural } from "../../text/text.js";

const DIFF_CHARACTERS = 100_000;
const LIST_CHARACTERS = 30_000;
const MOST_FOLDERS = 100;
/** What source leaves for settings and docs, and the most that data takes of a diff that does not fit. */
const RESERVE = 20_000;
/** Less of a patch than this would show only its header. */
const LEAST_SHARE = 800;
const CUT = "\n[cut]\n";

interface Fitted {
  text: string;
  complete: boolean;
}

/** As much of the patches as a prompt has room for. They come by kind of file: source, other, then data. */
export function fitPatches([source = [], other = [], data = []]: string[][]): Fitted {
  const all = [...source, ...other, ...data];
  if (lengthOf(all) <= DIFF_CHARACTERS) return { text: all.join(""), complete: true };
  let text = shared(source, DIFF_CHARACTERS - Math.min(RESERVE, lengthOf(other)));
  text += shared(other, DIFF_CHARACTERS - text.length);
  text += shared(data, Math.min(RESERVE, DIFF_CHARACTERS - text.length));
  return { text, complete: false };
}

/** A line for each file while there is room, then a count for each folder. */
export function fitList(entries: readonly { path: string; line: string }[]): Fitted {
  const lines: string[] = [];
  const folders = new Map<string, number>();
  let room = LIST_CHARACTERS;
  for (const { path, line } of entries) {
    room -= line.length + 1;
    if (room >= 0) {
      lines.push(line);
      continue;
    }
    const own = clip(/^(?:[^/]+\/){1,2}/.exec(path)?.[0] ?? "./", 100);
    const folder = folders.has(own) || folders.size < MOST_FOLDERS ? own : "other folders";
    folders.set(folder, (folders.get(folder) ?? 0) + 1);
  }
  const counts = [...folders].map(([folder, count]) => `${plural(count, "more file")} in ${folder}`);
  return { text: [...lines, ...counts].join("\n"), complete: folders.size === 0 };
}

/** Gives each patch an equal share of the room, and the longer ones what the shorter leave over. */
function shared(patches: string[], room: number): string {
  const shown = new Map<number, string>();
  const shortestFirst = [...patches.entries()].sort(([, a], [, b]) => a.length - b.length);
  let left = room;
  for (const [rank, [index, patch]] of shortestFirst.entries()) {
    const share = Math.max(LEAST_SHARE, Math.floor(left / (patches.length - rank)));
    const text = patch.length <= share ? patch : clip(patch, share - CUT.length) + CUT;
    if (text.length > left) break;
    left -= text.length;
    shown.set(index, text);
  }
  return patches.map((_, index) => shown.get(index) ?? "").join("");
}

function lengthOf(patches: string[]): number {
  return patches.reduce((total, { length }) => total + length, 0);
}
