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
  toolchains: [],
  runners: [],
  commands: {
    programs: ["make"],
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
