import { basename } from "node:path";
import { isRecord, parseJson } from "../../text/json.js";
import ecosystems from "../ecosystems.generated.json" with { type: "json" };
import { foldedName } from "../names/letters.js";

export const MANIFEST = new RegExp(ecosystems.namesLibraries);

/** JavaScript; Python; then Java and its kin, Rust and PHP, whose path ends in the name. */
const IMPORTS = [
  /^import +(?<names>[^'";]{1,1000}?)\sfrom *["'](?<from>[^"']+)/gm,
  /^from +(?<from>[\w.]+) +import +(?<names>\([^)]{0,1000}|.*)/gm,
  /^(?:import|use) +(?:static +)?(?<from>[\w.:\\]+)[.:\\](?<names>\{[^}]{0,1000}|\w+)/gm,
];
const SYSTEM_HEADER = /^# *include *<(\w+)/gm;
const LOCAL = /^(\.|[@~]\/|[#$]|(crate|self|super)\b)/;

/** Learns which names belong to libraries: those of dependencies, and those imported from outside the project. */
export class Libraries {
  readonly #dependencies = new Set<string>();
  /** The project's folders, files and packages. */
  readonly #own = new Set<string>();
  readonly #packages = new Set<string>();
  readonly #imported = new Map<string, Set<string>>();

  constructor(paths: readonly string[]) {
    for (const part of new Set(paths.flatMap((path) => path.split("/"))))
      this.#own.add(foldedName(part.replace(/\..*/, "")));
  }

  readManifest(path: string, text: string): void {
    const json = basename(path) === "package.json" ? parseJson(text) : undefined;
    const names = isRecord(json)
      ? Object.entries(json).flatMap(([field, value]) =>
          /dependencies$/i.test(field) && isRecord(value) ? Object.keys(value) : [],
        )
      : [...text.matchAll(/^(?:require)?[ \t"']*([\w./-]+)/gm)].map(([, name = ""]) => basename(name));
    const own = isRecord(json) ? json.name : /^name *[:=] *["']?([\w-]+)/m.exec(text)?.[1];
    if (typeof own === "string") this.#packages.add(foldedName(own));
    for (const name of names) this.#dependencies.add(foldedName(name));
  }

  readImports(path: string, text: string): void {
    // An adapter is often named after the library that it includes, as `libuv.h` is for `<uv.h>`.
    const stem = foldedName(basename(path).replace(/\..*/, ""));
    for (const [, header = ""] of text.matchAll(SYSTEM_HEADER))
      if (stem === `lib${foldedName(header)}`) this.#dependencies.add(stem);
    for (const pattern of IMPORTS) {
      for (const { groups: { from = "", names = "" } = {} } of text.matchAll(pattern)) {
        if (LOCAL.test(from)) continue;
        const known = this.#imported.get(from) ?? new Set();
        for (const name of names.replace(/\sas +\w+/g, "").match(/\w+/g) ?? []) known.add(name);
        this.#imported.set(from, known);
      }
    }
  }

  /** As `foldedName` gives them. */
  keys(): Set<string> {
    const imported = [...this.#imported].flatMap(([from, names]) =>
      this.#isOutside(from) ? [...names] : [],
    );
    const dependencies = [...this.#dependencies].filter((key) => !this.#packages.has(key));
    return new Set([...dependencies, ...imported.map(foldedName)]);
  }

  #isOutside(module: string): boolean {
    const root = foldedName(/^(@[^/]+\/)?[^/.:\\]*/.exec(module)?.[0] ?? "");
    if (this.#packages.has(root)) return false;
    const parts = module.split(/[/.:\\]+/).filter(Boolean);
    return this.#dependencies.has(root) || !parts.slice(-2).every((part) => this.#own.has(foldedName(part)));
  }
}
