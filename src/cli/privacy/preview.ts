import { existsSync } from "node:fs";
import { openRepository } from "../../platform/repository.js";
import { openMask } from "../../privacy/mask.js";
import { listedTerms } from "../../privacy/terms.js";
import { usageError } from "../../text/errors.js";
import type { Context } from "../context.js";
import { readLargeInput } from "../read-input.js";
import { printable } from "../style.js";
import { describeReplacements } from "./replacements.js";

export async function run(context: Context, words: string[]) {
  if (words.length === 0 && process.stdin.isTTY)
    throw usageError("There is nothing to preview.", "Give a file or some text, or pipe it in.");
  const repository = await openRepository(context.cwd);
  const given = words.length === 0 ? ["-"] : words;
  const areFiles = given.every((word) => word === "-" || existsSync(word));
  if (!areFiles && given.every((word) => /^\S*(\/\S+|\.\w{1,5})$/.test(word)))
    context.note("There is no such file, so this is the text itself.");
  const input = areFiles ? (await Promise.all(given.map(readLargeInput))).join("\n") : given.join(" ");
  const hidden = (await openMask(repository, listedTerms(repository))).hide(input);
  context.result(hidden, ({ text }) => printable(text).replace(/\n$/, ""));
  if (!context.json) context.note(describeReplacements(hidden));
}
