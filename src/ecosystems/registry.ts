import { words } from "../text/patterns.js";
import { dart } from "./dart/index.js";
import { dotnet } from "./dotnet/index.js";
import type { Ecosystem, FilePatterns, Variables } from "./ecosystem.js";
import { go } from "./go/index.js";
import { jvm } from "./jvm/index.js";
import { make } from "./make/index.js";
import { node } from "./node/index.js";
import { python } from "./python/index.js";
import type { RunnerSwaps } from "./runner-swaps.js";
import { rust } from "./rust/index.js";

/** In the order in which their checks run and their runners' rules are tried. */
export const ECOSYSTEMS: Ecosystem[] = [node, python, rust, go, dotnet, jvm, dart, make];

/** One part of every ecosystem, as one list. */
export function fromAll<T>(part: (ecosystem: Ecosystem) => T | readonly T[] | undefined): T[] {
  return ECOSYSTEMS.flatMap((ecosystem) => part(ecosystem) ?? []);
}

/** One set of variables from every ecosystem, merged. */
export function variablesFromAll(part: (ecosystem: Ecosystem) => Variables | undefined): Variables {
  return Object.assign({}, ...ECOSYSTEMS.map(part));
}

/** Every ecosystem's .gitignore patterns for one kind of file. */
export function filePatterns(kind: keyof FilePatterns): string[] {
  return fromAll(({ files }) => words(files[kind] ?? ""));
}

/** For a file that says where dependencies come from, how to tell that a change replaces the test runner. */
export function runnerSwapsIn(path: string): RunnerSwaps | undefined {
  return ECOSYSTEMS.find(({ runnerSwaps }) => runnerSwaps?.files.test(path))?.runnerSwaps;
}
