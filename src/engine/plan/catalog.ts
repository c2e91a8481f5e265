import { basename, extname, join } from "node:path";
import { listFolder } from "../../platform/folders.js";
import { searchFolders } from "../../platform/paths.js";
import { CstError } from "../../text/errors.js";
import { didYouMean } from "../../text/suggest.js";

export type CatalogEntry = ReturnType<typeof catalog>[number];

const EXTENSIONS = { prompts: [".md"], compositions: [".yaml", ".yml"] };
const OLD_NAME_OF_RALPH = "ralph-only";

/** Every role or composition file, with the one that wins for a name before those that it hides. */
export function catalog(root: string, folder: keyof typeof EXTENSIONS) {
  return searchFolders(root, folder).flatMap(({ source, path }) =>
    listFolder(path)
      .filter((file) => EXTENSIONS[folder].includes(extname(file).toLowerCase()))
      .map((file) => ({ name: basename(file, extname(file)).toLowerCase(), source, path: join(path, file) })),
  );
}

/** The names that `--composition` takes. */
export function compositionNames(root: string): string[] {
  return [...namesIn(catalog(root, "compositions")), OLD_NAME_OF_RALPH];
}

export function namesIn(entries: readonly CatalogEntry[]): string[] {
  return [...new Set(entries.map(({ name }) => name))].sort();
}

/** The entries that no other hides, by name. */
export function visible(entries: readonly CatalogEntry[]): CatalogEntry[] {
  return namesIn(entries).flatMap((name) => entries.find((entry) => entry.name === name) ?? []);
}

export function findEntry(
  entries: readonly CatalogEntry[],
  name: string,
  noun: "role" | "composition",
): CatalogEntry {
  const named = (wanted: string) => entries.find((entry) => entry.name === wanted);
  const entry =
    named(name.toLowerCase()) ?? (name.toLowerCase() === OLD_NAME_OF_RALPH ? named("ralph") : undefined);
  if (entry) return entry;
  const names = namesIn(entries);
  throw new CstError(
    `${noun}-missing`,
    `There is no ${noun} "${name}".`,
    `${didYouMean(name, names)}There are: ${names.join(", ")}`,
  );
}
