import { filePatterns, fromAll, runnerSwapsIn } from "../../../ecosystems/registry.js";
import { languageOf } from "../../../ecosystems/source.js";
import type { TestChange } from "../../../evidence/gates/test-changes.js";
import { matcher, words } from "../../../text/patterns.js";
import { firstLine } from "../../../text/text.js";
import { type Change, type Edit, readBlob, readBlobs, SYMLINK } from "../../changes.js";
import { assertionPatches, successExits, withProbedExits } from "../../source/bypasses.js";
import { compareTests } from "../../source/declarations.js";
import { doctestFiles, doctests, mayHaveInlineTests, swapInlineTests } from "../../source/inline-tests.js";
import type { VerifierContext } from "../checks/run-checks.js";
import { manifestRestorer } from "./manifests.js";
import { type FileRole, findRoles, type Roles } from "./roles.js";

/** A changed test, fixture or check configuration. */
export interface ChangedTestFile extends Change {
  role: "test" | "config";
  /** The tests that it declared at the base. */
  tests: string[];
}

/** What reading the diff shows, before anything runs. */
export interface Inspection {
  roles: Roles;
  testChanges: TestChange[];
  /** Tests that assert less than they did. Kept apart, since what running the same test shows is reported instead. */
  loosened: TestChange[];
  testFiles: ChangedTestFile[];
  /** Turn the work into its source under the base's tests and configuration. */
  toBaseTests: Edit[];
  /** Turn the work into its tests over the base's source. */
  toBaseSource: Edit[];
  /** Make the successful exits that the work adds to source files recognisable. */
  toProbedExits: Edit[];
  staleLockfile?: string;
}

interface File extends Change {
  role: FileRole;
  old: string;
  now: string;
}

/** Files that state dependencies stay as the work has them in every run, so that none reinstalls. */
const listsDependencies = matcher([
  ...words("*[.-]lock *[.-]lockb *[.-]lock.json *[.-]lock.yaml"),
  ...filePatterns("dependencyLists"),
  // Not what lies in a folder such as src/file-lock.
  "!*/",
]);

export async function inspect(context: VerifierContext, changes: readonly Change[]): Promise<Inspection> {
  const { tree, checks, repository } = context;
  const roles = await findRoles(context, changes);
  const found: Inspection = {
    roles,
    testChanges: [],
    loosened: [],
    testFiles: [],
    toBaseTests: [],
    toBaseSource: [],
    toProbedExits: [],
    staleLockfile: await findStaleLockfile(context, changes),
  };
  const hasDoctests = doctestFiles(checks, (name) => tree.read(name));

  const files = changes.map((change): File => {
    const role = roles.of(change.path);
    const legible =
      role === "manifest" ||
      languageOf(change.path) ||
      runnerSwapsIn(change.path) ||
      hasDoctests(change.path);
    return { ...change, role, old: "", now: (legible && change.after && tree.read(change.path)) || "" };
  });
  // An ordinary source file's old text is never fetched, which keeps the usual run short.
  const needsOldText = async ({ path, role, now }: File) =>
    role === "source"
      ? hasDoctests(path) ||
        runnerSwapsIn(path) ||
        mayHaveInlineTests(path, now) ||
        (await successExits(path, now)).length ||
        (await assertionPatches(path, now)).length
      : role === "manifest" || languageOf(path) || hasDoctests(path);
  const compared: File[] = [];
  for (const file of files) if (await needsOldText(file)) compared.push(file);
  const textOf = await readBlobs(repository.root, compared);
  for (const file of compared) file.old = textOf(file.before) ?? "";

  const examples: string[] = [];
  for (const { path, now } of files) if (hasDoctests(path)) examples.push(...(await doctests(path, now)));
  for (const file of files) {
    const { path, old, now, role } = file;
    const report = (kind: TestChange["kind"], detail: string) =>
      found.testChanges.push({ file: path, kind, detail });
    const swap = role !== "test" && runnerSwapsIn(path)?.find(path, old, now, roles.programs);
    if (swap) report("config", swap);
    const oldExamples = hasDoctests(path) ? await doctests(path, old) : [];
    const lost = oldExamples.find((example) => !examples.some((kept) => kept.startsWith(example)));
    if (lost) report("edited", `changes or removes the doctest \`${firstLine(lost.replace("\0", ""))}\``);
    if (file.after?.mode === SYMLINK && tree.leadsOutside(path))
      report("config", "links to something outside the commit");
    if (role === "manifest") await inspectManifest(found, file);
    else if (role === "source") await inspectSource(found, file);
    else await addTestFile(found, file, role, file.before);
  }
  return found;
}

async function inspectManifest(found: Inspection, file: File): Promise<void> {
  const { path, before, after, old, now } = file;
  if (!after || !/^100/.test(after.mode)) {
    await addTestFile(found, file, "config", before);
    return;
  }
  const text = manifestRestorer(path)?.(now, old) ?? now;
  if (text.replace(/\s/g, "") !== now.replace(/\s/g, ""))
    await addTestFile(found, file, "config", { mode: after.mode, text });
}

async function inspectSource(found: Inspection, file: File): Promise<void> {
  const { path, before, after, old, now } = file;
  const [patch] = added(await assertionPatches(path, old), await assertionPatches(path, now));
  if (patch)
    found.testChanges.push({ file: path, kind: "config", detail: `keeps tests from failing: ${patch}` });
  if (after && added(await successExits(path, old), await successExits(path, now)).length > 0)
    found.toProbedExits.push({ path, to: { mode: after.mode, text: await withProbedExits(path, now) } });

  const swapped = await swapInlineTests(path, old, now);
  if (swapped)
    await addTestFile(found, file, "test", after && { mode: after.mode, text: swapped.withOldTests });
  if (listsDependencies(path)) return;
  // A new file's tests need the code around them, so they fail on the base by not being there.
  found.toBaseSource.push({
    path,
    to: swapped && before ? { mode: before.mode, text: swapped.withOldSource } : before,
  });
}

async function addTestFile(
  found: Inspection,
  file: File,
  role: ChangedTestFile["role"],
  restored: Edit["to"],
): Promise<void> {
  const { path, before, after, old, now } = file;
  const { names: tests, lost, loosened } = await compareTests(path, old, now);
  found.testFiles.push({ path, before, after, role, tests });
  found.toBaseTests.push({ path, to: restored });
  if (!after && lost.length === 0 && role === "test" && isPlainTest(path, old))
    lost.push({ detail: "was deleted or renamed" });
  // Dozens of lines about one deleted file would hide everything else.
  if (!after && lost.length > 3)
    lost.splice(0, lost.length, { detail: `was deleted or renamed, with its ${lost.length} tests` });
  for (const loss of lost) found.testChanges.push({ file: path, kind: "gone", ...loss });
  for (const loss of loosened) found.loosened.push({ file: path, kind: "loosened", ...loss });
}

/** A script that tests by running, without declaring tests. A helper exports or defines things instead. */
function isPlainTest(path: string, text: string): boolean {
  const testName = /\.(test|spec)\.\w+$|(^|\/)test_\w+\.py$|_(test|spec)\.\w+$|\.(sh|bats|t|feature)$/;
  return testName.test(path) || /^(assert|expect)\b/m.test(text);
}

/** The items of `now` that `old` does not account for. */
function added(old: string[], now: string[]): string[] {
  const unmatched = [...old];
  return now.filter((item) => !unmatched.includes(item) || !unmatched.splice(unmatched.indexOf(item), 1));
}

async function findStaleLockfile(
  { repository, tree }: VerifierContext,
  changes: readonly Change[],
): Promise<string | undefined> {
  for (const isStale of fromAll(({ staleLockfile }) => staleLockfile)) {
    for (const change of changes.filter(({ before, after }) => before && after)) {
      const oldText = () => readBlob(repository.root, change, "before");
      const reason = await isStale(change.path, (name) => tree.read(name), oldText);
      if (reason) return reason;
    }
  }
  return undefined;
}
