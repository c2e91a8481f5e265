import type { Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { IsToolFile } from "../../ecosystems/ecosystem.js";
import { filePatterns, fromAll } from "../../ecosystems/registry.js";
import { readText } from "../../platform/read-text.js";
import { statsOf } from "../../platform/real-path.js";
import { matcher } from "../../text/patterns.js";

/** Kinds of file that only tools write. */
const isToolsFormat = matcher([...filePatterns("toolFormats"), ".DS_Store", "Thumbs.db"]);

/** The first line of a tag, from https://bford.info/cachedir/ */
const CACHE_SIGNATURE = "Signature: 8a477f597d28d172789f06886806bc55";

/**
 * Tells whether a file carries a tool's own mark: its format, a package manager's record or a cache's tag.
 * `isProvided` recognises a package that cst put there, in which any later change is a person's.
 */
export function markedIn(tree: string, isProvided: (stats: Stats) => boolean): IsToolFile {
  const tests = new Map<string, IsToolFile | undefined>();
  const testFor = (folder: string): IsToolFile | undefined => {
    if (folder === tree) return undefined;
    if (!tests.has(folder)) {
      const outer = testFor(dirname(folder));
      const context = { nested: !!outer, tagged: isTagged(folder), isProvided };
      const [own = context.tagged ? cachedFiles(folder) : undefined] = fromAll(({ toolFolder }) =>
        toolFolder?.(folder, context),
      );
      tests.set(folder, own ?? outer);
    }
    return tests.get(folder);
  };
  return (path, stats) => {
    const file = join(tree, path);
    // A pattern also matches what lies in a folder of that name.
    const isFormat = isToolsFormat(path) && !isToolsFormat(`${dirname(path)}/x`);
    return isFormat || (testFor(dirname(file))?.(file, stats) ?? false);
  };
}

function isTagged(folder: string): boolean {
  const tag = join(folder, "CACHEDIR.TAG");
  return !!statsOf(tag)?.isFile() && !!readText(tag)?.startsWith(CACHE_SIGNATURE);
}

/** All of a tagged folder is a tool's, except the top of one not named as a cache: people leave results there. */
function cachedFiles(folder: string): IsToolFile {
  return (file) =>
    /cache/i.test(basename(folder)) || dirname(file) !== folder || basename(file) === "CACHEDIR.TAG";
}
