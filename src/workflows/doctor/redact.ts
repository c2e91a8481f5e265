import { homedir, hostname } from "node:os";
import { loadConfig } from "../../platform/config/load.js";
import { findRoot } from "../../platform/find-root.js";
import { openRepository } from "../../platform/repository.js";
import { NameCodec } from "../../privacy/names/codec.js";
import { redactSecrets } from "../../privacy/secrets/redact.js";
import { listedTerms } from "../../privacy/terms.js";
import { clip, firstLine } from "../../text/text.js";

const PERSONAL: [pattern: RegExp, label: string][] = [
  [/\b[a-z][a-z+]{1,20}:\/\/\S+/gi, "<url>"],
  [/[\w.+-]+@[\w.-]+/g, "<address>"],
  // V8 quotes the name of a property of cst's own code, which is most of what its message says.
  [/(?<!\w|\((?:reading|setting) )'.*?'(?!\w)|".*"|`.*?`/g, "<text>"],
  [/\S*[/\\]\S*/g, "<path>"],
];

/** An unexpected error's first line without secrets, private terms, addresses, paths or what the user typed. */
export async function redactMessage(message: string, cwd: string, typed: readonly string[]): Promise<string> {
  const root = findRoot(cwd);
  const terms =
    root === undefined ? loadConfig(undefined).privacy.terms : listedTerms(await openRepository(cwd));
  let text = redactSecrets(firstLine(message)).slice(0, 2000);
  // These folders are replaced whole first: the pattern for paths below would stop at a space in one.
  for (const folder of [cwd, root, homedir()])
    if (folder && folder.length > 1) text = text.replaceAll(folder, "/");
  const values = typed.map((word) => word.replace(/^--[\w-]+=?/, "")).filter((word) => word.length > 2);
  for (const value of values.sort((a, b) => b.length - a.length)) text = text.replaceAll(value, "<typed>");
  for (const [pattern, label] of PERSONAL) text = text.replace(pattern, label);
  return clip(new NameCodec(terms).encode(text.replaceAll(hostname(), "<host>")).text, 300);
}
