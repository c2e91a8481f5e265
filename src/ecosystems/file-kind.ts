import { matcher } from "../text/patterns.js";

/** From what a reviewer most needs to read to what it least does. `other` is settings, docs and the unknown. */
export const FILE_KINDS = ["source", "other", "data", "generated"] as const;
export type FileKind = (typeof FILE_KINDS)[number];

const patterns = (text: string) => text.trim().split(/\s+/);
const extensions = (text: string) => patterns(text).map((extension) => `*.${extension}`);

const isGenerated = matcher(
  patterns(`*.lock *.lockb *.lockfile *-lock.json *.lock.json *-lock.yaml npm-shrinkwrap.json go.sum go.work.sum
    *.min.js *.min.css *.map`),
);
/** Code, but by its place or name seldom written by hand. */
const isBulk = matcher(
  patterns(`vendor/ third_party/ node_modules/ dist/ generated/ __generated__/ fixtures/ __fixtures__/ testdata/
    *.generated.* *.gen.* *.g.dart *.pb.* *_pb2.py`),
);
const isSource = matcher(
  [
    ...extensions(`js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi pyx go rs java kt kts scala groovy gradle
      cs fs vb c h cc cpp cxx hpp m mm swift dart rb rake php pl pm lua r jl ex exs erl hs ml clj zig nim sol
      sh bash zsh fish ps1 bat tf nix cmake proto`),
    ...patterns("Makefile Dockerfile Rakefile CMakeLists.txt"),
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
  if (isSource(path)) return "source";
  return isData(path) ? "data" : "other";
}
