import { basename } from "node:path";
import ecosystems from "../ecosystems.generated.json" with { type: "json" };

const OTHER_SOURCE = /\.(kts|groovy|swift|rb|php|exs?|h|hxx|hh|mm?|proto|graphql|gql|sql|prisma)$/;
export const SOURCE_FILE = new RegExp(`${ecosystems.sourceFiles}|${OTHER_SOURCE.source}`, "i");

const MODIFIERS = `export default abstract public private protected internal final sealed static open data inner
  value annotation partial readonly ref file case base mixin const enum indirect fileprivate typedef unsafe
  pub(?:\\(\\w+\\))? @\\w+`;
const KEYWORDS = `class @?interface struct enum trait record protocol mixin object actor type typealias typedef
  union module defmodule namespace message service model`;
const anyOf = (words: string) => words.split(/\s+/).join("|");
// From the start of a line, so that prose in a comment is not taken for code. `declare` describes a library.
const DECLARATION = new RegExp(
  `^[ \\t]*(?:(?:${anyOf(MODIFIERS)}) +){0,5}(${anyOf(KEYWORDS)}) +_?([A-Z]\\w*)(?![\\w.]|[ \\t]*(?:,|\\*|as\\b))`,
  "gm",
);
/** Go's types, which need no capital: declared alone, or in a `type ( … )` block. */
const GO_TYPE = /^(?<kind>type) +(?<name>\w+)|^\t(?<grouped>[A-Z]\w*) +(?:struct|interface) \{/gm;
/** In C and its kin only a definition counts: `struct stat st;` and `typedef ULONG id;` name other people's types. */
const C_TYPE =
  /^[ \t]*(?:typedef +)?(?<kind>struct|union|enum|class)(?: +class)? +(?:[A-Z_\d]+ +(?!final))?_*(?<name>\w+)(?: +final)?\s{0,80}(?::[^:;{][^;{]{0,300})?\{|^\} *(?<grouped>\w+);|^@(?:interface|protocol) +(?<objective>\w+) *[:<\r\n]/gm;
const C_FILE = /\.([ch](pp|xx)?|cc|hh|mm?)$/i;
const TABLE = /^[ \t]*create +table +(?:if +not +exists +)?(?:["`]?\w+["`]?\.)?["`]?(\w+)/gim;

export interface DeclaredName {
  name: string;
  kind: string;
}

/** The types that a source file declares, then its own name. */
export function declarationsIn(path: string, text: string): DeclaredName[] {
  const all = (pattern: RegExp) => [...text.matchAll(pattern)];
  const stem = basename(path)
    .replace(/\..*/, "")
    .replace(/^[\d_-]+/, "");
  const own = C_FILE.test(path) ? C_TYPE : path.endsWith(".go") ? GO_TYPE : undefined;
  const types = own
    ? all(own).map(({ groups: { kind = "type", name, grouped, objective } = {} }) => ({
        name: name ?? grouped ?? objective ?? "",
        kind,
      }))
    : all(DECLARATION).map(([, kind = "", name = ""]) => ({ name, kind }));
  return [
    ...types,
    ...(/\.sql$/i.test(path) ? all(TABLE) : []).map(([, name = ""]) => ({ name, kind: "table" })),
    { name: stem, kind: "file" },
  ];
}
