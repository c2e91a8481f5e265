import { itemsIn } from "../../ecosystems/language.js";
import { LANGUAGES, languageOf, readSource } from "../../ecosystems/source.js";
import { type Span, splice } from "../../text/splice.js";

export function mayHaveInlineTests(path: string, text: string): boolean {
  return languageOf(path)?.inlineTests?.telltale.test(text) ?? false;
}

/** If the tests inside a source file changed, each version of the file with the other's tests. */
export async function swapInlineTests(path: string, old: string, now: string) {
  const [oldTests, newTests] = [await inlineTests(path, old), await inlineTests(path, now)];
  const find = (text: string) => [...(text === old ? oldTests : newTests)];
  const testsIn = (text: string) => find(text).map(({ start, end }) => text.slice(start, end));
  if (testsIn(old).join("\n") === testsIn(now).join("\n")) return undefined;
  return { withOldTests: splice(now, old, find), withOldSource: splice(old, now, find) };
}

async function inlineTests(path: string, text: string): Promise<Span[]> {
  const language = languageOf(path);
  if (!language?.inlineTests?.telltale.test(text)) return [];
  return itemsIn((await readSource(language, text)).code, language.inlineTests.opening);
}

/** Tells the files whose examples these checks run. */
export function doctestFiles(checks: readonly string[], read: (path: string) => string | undefined) {
  const run = LANGUAGES.filter(({ doctests }) => doctests?.areRun(checks, read));
  return (path: string) => run.some(({ doctests }) => doctests?.files.test(path));
}

/** The examples in a file's documentation that a test runner would execute. */
export async function doctests(path: string, text: string): Promise<string[]> {
  const language = LANGUAGES.find(({ doctests }) => doctests?.files.test(path));
  return language?.doctests?.examples(text, async () => (await readSource(language, text)).comments) ?? [];
}
