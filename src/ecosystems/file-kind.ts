import { matcher, words } from "../text/patterns.js";
import { filePatterns, fromAll } from "./registry.js";

/** From what a reviewer most needs to read to what it least does. `other` is settings, docs and the unknown. */
export const FILE_KINDS = ["source", "other", "data", "generated"] as const;
export type FileKind = (typeof FILE_KINDS)[number];

const extensions = (text: string) => words(text).map((extension) => `*.${extension}`);

const isGenerated = matcher([
  ...words("*.lock *.lockb *.lockfile *-lock.json *.lock.json *-lock.yaml"),
  ...filePatterns("generated"),
]);
/** Code, but by its place or name seldom written by hand. */
const isBulk = matcher([
  ...words(`vendor/ third_party/ dist/ generated/ __generated__/ fixtures/ __fixtures__/ testdata/
    *.generated.* *.gen.* *.pb.*`),
  ...filePatterns("bulk"),
]);
const LANGUAGES = fromAll(({ survey }) => Object.values(survey.languages));
/** Source that is in none of those languages. */
const isOtherSource = matcher(
  [
    ...extensions(`astro pyx kts groovy gradle vb h m mm swift rb rake php pl pm lua r jl ex exs erl hs ml clj zig
      nim sol sh bash zsh fish ps1 bat tf nix cmake proto`),
    ...words("Makefile Dockerfile Rakefile CMakeLists.txt"),
  ],
  true,
);
const isData = matcher(
  extensions("json jsonl ndjson geojson csv tsv txt log dat xml svg snap golden ipynb po har"),
  true,
);

/** What a file is, going by its path alone. */
export function kindOf(path: string): FileKind {
  if (isGenerated(path)) return "generated";
  if (isBulk(path)) return "data";
  if (isOtherSource(path) || LANGUAGES.some((files) => files.test(path.toLowerCase()))) return "source";
  return isData(path) ? "data" : "other";
}
