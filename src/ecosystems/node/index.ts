import { posix } from "node:path";
import { quote } from "shlex";
import { spansOf } from "../../text/splice.js";
import type { Ecosystem, ScriptCommand } from "../ecosystem.js";
import type { Project } from "../project.js";
import { runnerSwaps, staleLockfile } from "./dependency-changes.js";
import { javascript, tsx, typescript } from "./language.js";
import { installedFiles, YARN_FILES } from "./node-modules.js";
import {
  installRoots,
  type PackageManager,
  packageAt,
  packageManagerOf,
  programOf,
  readPackage,
  workspacesOf,
} from "./package-json.js";
import { nodeRunners } from "./runners.js";
import { toolchains, userSettings } from "./toolchains.js";

const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all2?|concurrently|--run)$/;

export const node: Ecosystem = {
  detect,
  files: {
    tests: `cypress/ __test__/ __tests__/ __mocks__/ __fixtures__/ __snapshots__/ *.test-d.* *.e2e-spec.* *.cy.*`,
    config: `.npmrc .yarnrc .yarnrc.yml **/.yarn/releases/ **/.yarn/plugins/ .pnpmfile.* bunfig.toml deno.json
      deno.jsonc node.config.json turbo.json nx.json project.json lerna.json angular.json
      jest.* jest-* vitest.* vitest-* vite.config.* setupTests.* setup-tests.* .mocharc* ava.config.* .taprc
      karma.conf.* playwright.config.* cypress.config.* jasmine.json .c8rc* .nycrc* nyc.config.*
      babel.config.* .babelrc* .swcrc tsconfig*.json jsconfig.json eslint.config.* .eslintrc* .eslintignore
      biome.json biome.jsonc .prettierrc* .prettierignore prettier.config.*`,
    generated: "npm-shrinkwrap.json *.min.js *.min.css *.map",
    bulk: "node_modules/",
    installed: "node_modules",
    kept: `node_modules ${YARN_FILES.map((name) => `**/${name}`).join(" ")}`,
    neverCommitted: "node_modules",
    output: `.next/ .nuxt/ .svelte-kit/ .turbo/ .vite/ .parcel-cache/ .angular/ .nyc_output/ .eslintcache
      *.tsbuildinfo next-env.d.ts **/.husky/_/ **/.yarn/cache/ *-debug.log yarn-error.log`,
    toolFormats: "*.tsbuildinfo .eslintcache next-env.d.ts",
    cacheFolders: "node_modules bower_components .yarn .pnpm-store .turbo",
  },
  languages: [javascript, typescript, tsx],
  manifests: [
    {
      name: /^package\.json$/,
      format: "json",
      checkKeys: "scripts config jest mocha ava tap c8 nyc vitest babel eslintConfig prettier xo wireit nx",
    },
    {
      name: /^pnpm-workspace\.yaml$/,
      checkSpans: spansOf(/^(scriptShell|nodeOptions|shellEmulator|enablePrePostScripts|bail):.*/gm),
    },
  ],
  runnerSwaps,
  staleLockfile,
  imports: { files: SCRIPT_FILE, extension: ".js", moduleOf, importedBy },
  toolchains,
  runners: nodeRunners,
  commands: {
    programs: ["npm", "pnpm", "yarn", "bun"],
    activities: {
      test: /\b(vitest|jest|(npm|pnpm|yarn|bun)( run)? test|node --test)\b/,
      build: /\b(tsc|(npm|pnpm|yarn|bun)( run)? build)\b/,
    },
    interpreters: /^(node|nodejs|tsx|ts-node|deno|bun)$/,
    testPrograms: ["mocha", "jest", "vitest", "ava", "tap", "tape", "jasmine", "uvu"],
    wrappers: ["npx", "bunx", "cross-env", "c8", "nyc", "npm exec", "pnpm exec"],
    scriptsRunBy,
    builds: [
      /^(npm|pnpm|yarn|bun) (ci|i|install|add)( |$)/,
      /^(npm|pnpm|yarn|bun)( run| -s| --silent| -r)* (test|build|compile|lint|typecheck|check|coverage)(:\S+)?( |$)/,
      /^((npx|pnpm exec|pnpm|yarn|bunx) )?(tsc|vitest|jest|mocha|c8|nyc|eslint|webpack|rollup|esbuild|(vite|next|nuxt|ng|turbo) build)( |$)/,
      /^node --test( |$)/,
    ],
    nothingToLaunch: [
      /npm (error|ERR!) (Missing script:|enoent Could not read package\.json|could not determine executable|No workspaces found)/,
      /\W*ERR_PNPM_NO_(SCRIPT|IMPORTER_MANIFEST_FOUND)|error Command ".*" not found|Usage Error: Couldn't find a script/,
      // Node.js gives an empty require stack only when the script that it was asked to run is missing.
      /Error: Cannot find module '[^']+'$[\s\S]*^ {2}requireStack: \[\]$/,
    ],
    noise: [
      /[( ]node:[\w/]+:\d+|^node:internal\/|node_modules\/.*:\d+:\d+\)?$|\((<anonymous>|index \d+)\)$/,
      /^\s*(TAP version|# Subtest:|1\.\.\d+$|---$|\.\.\.$|(# |ℹ )?duration_ms|type: '|failureType:|stack: \|-$|code: 'ERR_(ASSERTION|TEST_FAILURE)')/,
      /^[#ℹ] (suites \d+|(cancelled|skipped|todo) 0)$|^Node\.js v\d|^npm (notice|(error|ERR!) A complete log)/,
      /^\s*(ok \d+ |[✔✓√] |PASS( |$))/,
    ],
    // A `node --test` that inherits it runs no test and exits 0.
    dropVariables: ["NODE_TEST_CONTEXT"],
    // nyc before version 15 would put its shims in HOME.
    temporaryVariables: ["SPAWN_WRAP_SHIM_ROOT"],
  },
  survey: {
    languages: { TypeScript: /\.[cm]?tsx?$/, JavaScript: /\.[cm]?jsx?$/, Vue: /\.vue$/, Svelte: /\.svelte$/ },
    builtFrom: /^package\.json$/,
    namesLibraries: /^package\.json$/,
    styleTools: {
      Biome: /^biome\.jsonc?$/,
      ESLint: /^(\.eslintrc|eslint\.config\.)[\w.]*$/,
      Prettier: /^(\.prettierrc|prettier\.config\.)[\w.]*$/,
    },
    commands: ({ root }) =>
      ["build", "lint", "format", "typecheck"]
        .filter((name) => name in packageAt(root).scripts)
        .map((name) => `${programOf(packageManagerOf(root))} run ${name}`),
  },
  userSettings,
  dependencies: {
    areDeclared: (project, files) => installRoots(project, files).length > 0,
    provide: async (job) => (await import("./install.js")).provideNode(job),
    watched: ["node_modules", "node_modules/.package-lock.json"],
  },
  toolFolder: installedFiles,
};

const WORKSPACE_TESTS: Record<PackageManager, string | undefined> = {
  npm: "npm test --workspaces --if-present",
  pnpm: "pnpm --recursive --if-present run test",
  // Yarn 1 cannot pass over a missing script.
  yarn: undefined,
  "yarn@berry": "yarn workspaces foreach --all run test",
  bun: "bun run --filter '*' test",
};

function detect(project: Project): string[] {
  const manager = packageManagerOf(project.root);
  const program = programOf(manager);
  const scriptIn = (folder: string) => readPackage(project.within(folder).text("package.json")).scripts.test;
  if (isRealTest(scriptIn("."))) return [program === "bun" ? "bun run test" : `${program} test`];
  const members = workspacesOf(project).filter((folder) => scriptIn(folder) !== undefined);
  const tested = members.filter((folder) => isRealTest(scriptIn(folder)));
  // One member's placeholder would fail a run of them all.
  const all = tested.length > 0 && tested.length === members.length && WORKSPACE_TESTS[manager];
  return all ? [all] : tested.map((folder) => `cd ${quote(folder)} && ${program} run test`);
}

/** False for npm's placeholder and for any other script that only prints and exits. */
function isRealTest(script = ""): boolean {
  return script
    .replace(/"[^"]*"|'[^']*'/g, "")
    .split(/&&|\|\||;/)
    .some((part) => !/^\s*((echo|exit|true|false|:)(\s.*)?)?$/.test(part));
}

async function scriptsRunBy({ program, args, folder: start, touched, read }: ScriptCommand) {
  const scripts = [];
  for (const folder of new Set(
    SCRIPT_RUNNER.test(program) || args[0] === "--run" ? [start, ...touched] : [],
  )) {
    const manifest = readPackage(await read(posix.join(folder, "package.json")));
    scripts.push(...scriptsAskedFor(manifest.scripts, args).map((text) => ({ text, folder })));
  }
  return { scripts };
}

function scriptsAskedFor(scripts: Record<string, string>, args: string[]): string[] {
  const wanted = args.map((word) => (word === "t" ? "test" : word.replace(/^npm:/, "")));
  const asked = (name: string) =>
    wanted.some((word) => (word.endsWith("*") ? name.startsWith(word.replace(/\*+$/, "")) : word === name));
  return Object.entries(scripts)
    .filter(([name]) => asked(name) || asked(name.replace(/^(pre|post)/, "")))
    .map(([, text]) => text);
}

function moduleOf(path: string): string {
  return path.replace(SCRIPT_FILE, "").replace(/\/index$/, "");
}

function importedBy(line: string): string | undefined {
  const name = /(?:\bfrom|\bimport|\brequire)\s*\(?["']([^"']+)["']/.exec(line)?.[1] ?? "";
  // `@/` and `~/` are the usual aliases of the source folder; any other bare name is a package's.
  return /^(\.|[@~]\/)/.test(name) ? moduleOf(name.replace(/^[@~]\//, "")) : undefined;
}
