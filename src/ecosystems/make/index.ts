import { posix } from "node:path";
import type { Ecosystem } from "../ecosystem.js";

export const make: Ecosystem = {
  detect({ names, text }) {
    const name = ["GNUmakefile", "makefile", "Makefile"].find((file) => names().includes(file));
    const rules = [...(name ? text(name) : "").matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
    const targets = rules.flatMap((rule) => rule[1]?.split(/\s+/) ?? []);
    const target = ["test", "check"].find((wanted) => targets.includes(wanted));
    return target ? [`make ${target}`] : [];
  },
  // A Makefile beside a manifest nearly always wraps the same tests.
  lastResort: true,
  files: { tests: "", config: "Makefile makefile GNUmakefile *.mk", output: "*.o", toolFormats: "*.o" },
  languages: [],
  manifests: [],
  runnerSwaps: undefined,
  toolchains: [],
  runners: [],
  commands: {
    programs: ["make"],
    activities: { test: /\bmake test\b/, build: /(^|&& |; )c?make\b/ },
    async scriptsRunBy({ program, args, folder, read }) {
      if (!/^g?make$/.test(program)) return { scripts: [] };
      const text = recipes((await read(posix.join(folder, "Makefile"))) ?? "", args);
      // make does nothing when a file has the target's name.
      return { scripts: [{ text, folder }], files: args.map((target) => posix.join(folder, target)) };
    },
    builds: [
      /^(make|ninja)( (-\S+|\d+|all|clean|build|test|check|compile|assemble|package|verify))*$/,
      /^(cmake (?!-[EP])|ctest( |$))/,
    ],
    nothingToLaunch: [
      /g?make: \*\*\* No (rule to make target '[^']*'\.|targets specified)|g?make(\[\d+\])?: \*\*\* \[.*\] Error 12[67]$/,
    ],
  },
  survey: {
    languages: { C: /\.c$/, "C++": /\.(cc|cpp|cxx|hpp)$/ },
    builtFrom: /^(CMakeLists\.txt|(GNUm|M)akefile)$/,
    styleTools: { "clang-format": /^\.clang-format$/ },
  },
};

/** The recipes of `targets` and of what they depend on, with simple variables filled in. */
function recipes(makefile: string, targets: string[]): string {
  const values = new Map(
    [...makefile.matchAll(/^(\w+)\s*[:?]?=[ \t]*(.*)/gm)].map(([, name, value]) => [name, value]),
  );
  const text = makefile.replace(
    /\$[({](\w+)[)}]/g,
    (_, name: string) => values.get(name) ?? (name === "MAKE" ? "make" : `$${name}`),
  );
  const rules = [...text.matchAll(/^([^\s#:=.][^#:=\n]*)::?(?![:=])([^;\n]*);?(.*(?:\n\t.*)*)/gm)];
  const goals = targets.filter((word) => !/^-|=/.test(word));
  const wanted = new Set(goals.length > 0 ? goals : rules[0]?.[1]?.split(/\s+/));
  const found: string[] = [];
  for (const target of wanted) {
    for (const [, names = "", needs = "", recipe = ""] of rules) {
      if (!names.split(/\s+/).includes(target)) continue;
      for (const need of needs.match(/\S+/g) ?? []) wanted.add(need);
      found.push(recipe.replace(/^\s*[@+-]+/gm, "").replaceAll("$$", "$"));
    }
  }
  return found.join("\n");
}
