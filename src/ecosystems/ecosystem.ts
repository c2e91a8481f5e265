import type { Stats } from "node:fs";
import type { Supervised } from "../platform/process.js";
import type { FindSpans } from "../text/splice.js";
import type { Language } from "./language.js";
import type { Project } from "./project.js";
import type { Report, TestResult } from "./report.js";
import type { RunnerSwaps } from "./runner-swaps.js";

/**
 * All that cst knows of one family of languages and build tools. Only `detect` and a toolchain's `marker` depend
 * on the project: the rest always applies, so that failed detection cannot weaken a verdict.
 *
 * Quick commands load the registry, so an ecosystem imports anything heavy with `import()`.
 */
export interface Ecosystem {
  /** The commands that run the project's tests; none when it is not of this ecosystem. */
  detect(project: Project): string[];
  /** Its commands are used only when no other ecosystem gives any. */
  lastResort?: true;
  files: FilePatterns;
  languages: Language[];
  manifests: Manifest[];
  runnerSwaps: RunnerSwaps | undefined;
  /** Says how the work leaves a lockfile behind the changed file at `path`, if it does. */
  staleLockfile?(
    path: string,
    read: (path: string) => string | undefined,
    oldText: () => Promise<string | undefined>,
  ): Promise<string | undefined>;
  imports?: Imports;
  toolchains: Toolchain[];
  runners: TestRunner[];
  commands: Commands;
  survey: Survey;
  userSettings?: UserSettings;
  /** Only for packages that live inside the project, and so are missing from a new tree. */
  dependencies?: Dependencies;
  junit?: { reports: string[]; isExpected(commandAndOutput: string, has: HasFile): boolean };
  /** For a folder that one of its tools manages, which files in there the tool wrote. */
  toolFolder?(folder: string, context: FolderContext): IsToolFile | undefined;
}

export type HasFile = (name: string) => boolean;
export type Variables = Record<string, string>;

/** Each is .gitignore patterns, separated by white space. */
export interface FilePatterns {
  /** Tests, with their helpers, fixtures and snapshots. */
  tests: string;
  /** Whatever decides which tests run, or how strictly. */
  config: string;
  /** Code that a runner loads into one process with every other package's tests, and that can so change them. */
  sharesProcess?: string;
  /** Lockfiles, and files that only list dependencies. Every run of the checks has them as the work does. */
  dependencyLists?: string;
  /** Committed, but written by a tool: a reviewer reads these last. */
  generated?: string;
  /** Committed code that is seldom written by hand. */
  bulk?: string;
  /** Folders of installed packages. */
  installed?: string;
  /** What a check tree keeps from one checkout to the next. */
  kept?: string;
  /** Kept out of commits, whether or not the project ignores it. */
  neverCommitted?: string;
  /** Where tools usually write. */
  output?: string;
  /** Kinds of file that only tools write. */
  toolFormats?: string;
  /** Plain names of folders that tools fetch or cache into. They are not searched for the user's credentials. */
  cacheFolders?: string;
}

/** A file that holds both dependencies and the checks' settings, and how to tell the two apart. */
export type Manifest = { name: RegExp } & ( // Dotted keys, separated by white space.
  | { format: "json" | "toml"; checkKeys: string }
  // A span that only the other version has goes before `closing`.
  | { checkSpans: FindSpans; closing?: string }
  // For a program, where any line but a dependency may turn tests off.
  | { dependencySpans: FindSpans; closing?: string }
);

/** How files are imported. An import shows that a file such as `src/ab-test.js` is no test but the product's. */
export interface Imports {
  files: RegExp;
  /** What a command may leave off a script's name. */
  extension: string;
  /** The path by which a file is imported. */
  moduleOf(path: string): string;
  /** The project's module that a line imports: from the file's folder if it starts with a dot, else from a source folder. */
  importedBy(line: string): string | undefined;
}

/** A package manager or build tool, and what it needs of the sandbox. */
export interface Toolchain {
  name: string;
  /** The name of a file that shows that a project uses it. */
  marker: RegExp;
  /** Whether a project uses it, though it has no such file. */
  isChosen?(tree: string): boolean;
  /** The folders that it must write. Never its whole home, which also holds its executables and its config. */
  caches(): string[];
  /** The hosts that it fetches from by default. */
  hosts: string[];
  /** The user's settings that may hold other registries' URLs. */
  registries(checkout: string): (string | undefined)[];
  /** Whether it takes its login from ~/.netrc: for its registries alone, or for any host. */
  netrc?(): "registries" | "any";
  /** Aims it at this tree, where the user's environment would aim it at their checkout. */
  env?(tree: string): Variables;
  /** Stops it from handing its work to a daemon of the user's, which runs unconfined. */
  withoutDaemon?(temporary?: string): Variables;
}

/** How to read one test runner's output. tests/ecosystems/runners.test.ts wants a recording for each name. */
export interface TestRunner {
  name: string;
  /** The first rule of any runner that matches a line reads it. */
  rules: Rule[];
  /** Called once the output has ended. */
  finish?(tally: OutputTally): void;
  /** A shell assignment that makes it name the tests that pass, however deep in a script it is started. */
  askForNames?(command: string, has: HasFile): string | undefined;
}

export type Rule = [pattern: RegExp, read: (tally: OutputTally, ...groups: string[]) => void];

/** What a rule adds its line to. */
export interface OutputTally {
  readonly report: Report;
  /** The file under whose heading the runner is listing tests. */
  heading: string | undefined;
  test(name: string, status: TestResult["status"], file?: string): void;
  count(passed: number, failed: number): void;
  /** Counts a summary such as "1 failed, 2 passed". */
  summary(text: string): void;
  /** Something failed outside any test, as when a file does not load. */
  broken(): void;
  /** A file that the runner counts as one test, having heard of no test inside it. */
  wholeFile(name: string, failed: boolean): void;
}

export interface Commands {
  /** The programs that `detect` names, which doctor looks for on PATH. */
  programs: string[];
  /** What marks a shell command as a test or a build in the explorer. After a change, run `npm run generate`. */
  activities: { test: RegExp; build?: RegExp };
  /** Programs, or a program with its first word, that run the file that is their first operand. */
  interpreters?: RegExp;
  /** Programs whose every operand is a test. */
  testPrograms?: string[];
  /** A word or two that only start the command after them, as `uv run` does. */
  wrappers?: string[];
  /** The shell scripts that a command takes from the project's files, and other files that decide what it does. */
  scriptsRunBy?(
    command: ScriptCommand,
  ): Promise<{ scripts: { text: string; folder: string }[]; files?: string[] }>;
  /** Command lines whose every output can be had again by running them again. */
  builds: RegExp[];
  /** What a launcher prints, at the start of a line, when there is nothing to launch. */
  nothingToLaunch: RegExp[];
  /** Lines of output that say nothing of why a check failed. */
  noise?: RegExp[];
  /** Variables that a check must not inherit. */
  dropVariables?: string[];
  /** Variables that keep its tools' scratch files in the command's own temporary folder. */
  temporaryVariables?: string[];
}

export interface ScriptCommand {
  program: string;
  args: string[];
  folder: string;
  /** The root, and each folder that the work touches: a workspace's own scripts may run too. */
  touched: string[];
  read(path: string): Promise<string | undefined>;
}

/** What `cst init` tells of a project. The patterns match file names. */
export interface Survey {
  languages: Record<string, RegExp>;
  builtFrom: RegExp;
  /** Files that name a dependency at the start of a line. The privacy scan takes no such name for the project's own. */
  namesLibraries?: RegExp;
  styleTools?: Record<string, RegExp>;
  /** More of those, each with the file that sets it up. */
  configuredTools?(project: Project): [tool: string, file: string][];
  /** Commands to build, lint or format. */
  commands?(project: Project): string[];
}

/** Where the user tells the package managers of logins and proxies. */
export interface UserSettings {
  /** The files that may hold a login, from the home folder, `$CONFIG`, `$DATA` or a variable. Agents get none of it. */
  files: string;
  /** The variables that give a registry and its login. Not those for publishing. */
  loginVariables: RegExp;
  /** A project's own files that may take a login from a variable. */
  projectFiles?: string[];
  /** The start of each variable that may hold a mirror's or a proxy's URL. */
  variablePrefixes?: string[];
  /** Files that may have a line such as `proxy = URL`. */
  proxyFiles?(checkout: string): (string | undefined)[];
  /** Proxies that are set in any other way, as `host:port`. */
  proxies?(): string[];
  /** Points the tools that ignore HTTP_PROXY at a proxy. */
  useProxy?(host: string, port: number, env: NodeJS.ProcessEnv): Variables;
  /** Variables that give a check the logins that would not reach its tree by themselves. */
  forChecks?(
    checkout: string,
    tree: string,
    isCredential: (name: string, value: string) => boolean,
  ): Variables;
  /** Variables that aim an agent's tools at copies of the user's settings that have no logins. */
  forAgent?(agent: AgentLogins): Variables;
}

export interface AgentLogins {
  checkout: string;
  tree: string;
  env: NodeJS.ProcessEnv;
  /** The user's settings files that the agent may not read, as they hold logins. */
  hiddenSettings: string[];
  denyRead: string[];
  removedVariables: string[];
  /** Saves the lines of an ini file less its logins, and gives the path. */
  saveWithoutLogins(name: string, lines: string[]): string;
  /** Sets `variable` to such a copy of the hidden settings whose path ends in `ending`, if there are any. */
  copy(variable: string, ending: string): Variables;
}

export interface Dependencies {
  /** `files` are those near the top of the project. */
  areDeclared(project: Project, files: string[]): boolean;
  /** Puts them in the tree, and says what it did: nothing, when all is in place. */
  provide(job: InstallJob): Promise<string[]>;
  /** The paths in the user's checkout that change when they install something. */
  watched: string[];
  /** Folders outside the tree that what was provided reads from. */
  borrowed?(tree: string): string[];
  /** Aims commands at what was provided. */
  env?(tree: string): Variables;
}

/** What the sandbox hands in, so that an ecosystem can fill a tree. Paths are relative to the tree. */
export interface InstallJob {
  /** The user's checkout. */
  source: string;
  tree: string;
  /** Those near the top of the tree. */
  files: string[];
  signal?: AbortSignal;
  provided: {
    /** A part has the digest of what it was last made from, if it was finished. */
    parts: Record<string, { digest?: string }>;
    /** Records that `work` makes a part, so that its `paths` stay out of commits and a crash only repeats it. */
    make<T>(part: string, digest: string, paths: string[], work: () => Promise<T>): Promise<T>;
  };
  /** Runs a shell command, confined, and throws with the hint if it fails. */
  run(command: string, hint: string): Promise<void>;
  expectSuccess(what: string, ran: Supervised, hint: string): void;
  /** Those that cst may fill or empty. */
  freePaths(paths: string[]): Promise<string[]>;
  /** Archives what somebody has put in folders that are about to be filled anew, and says so. */
  setAside(folders: string[]): Promise<string[]>;
}

export type IsToolFile = (file: string, stats: Stats) => boolean;

export interface FolderContext {
  /** Whether it lies in another tool's folder. */
  nested: boolean;
  /** Whether it has a CACHEDIR.TAG. */
  tagged: boolean;
  /** Tells a package that cst put there, in which any later change is a person's. */
  isProvided(stats: Stats): boolean;
}
