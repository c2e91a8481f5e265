import ignore from "ignore";
import type { AddedSecret } from "../../evidence/gates/secrets.js";
import type { Config } from "../../platform/config/schema.js";
import type { Repository } from "../../platform/repository.js";
import { isDotenvFile, secretsIn } from "./env-files.js";
import { OFTEN_HARMLESS } from "./formats.js";
import { knownSecrets, learnFolder, valuesInCommit } from "./known.js";
import { eachHunk, type Hunk } from "./patches.js";
import { PRIVATE_KEY } from "./private-keys.js";
import { type SecretFinder, secretFinder } from "./replace.js";
import type { KnownSecret } from "./secret.js";
import { isSample, isStockPassword, looksRandom } from "./value-shape.js";

export interface WorkSinceBase {
  repository: Repository;
  base: string;
  commit: string;
  config: Config;
}

type Allowed = { privacy: Pick<Config["privacy"], "allowSecrets"> };
type Candidate = AddedSecret & { value: string };

const SAMPLE_HOST =
  /^@([\w-]+|127\.0\.0\.1|([\w.-]+\.)?(example(\.\w+)?|test|local|localhost|invalid))(?![\w.-])/i;
/** Bundlers put these into the page that every visitor gets. */
const SHIPPED_NAME = /^(VITE|REACT_APP|VUE_APP|GATSBY|(NEXT_|NUXT_|EXPO_)?PUBLIC)_/;
const PERSONAL_ENV_FILE = /(^|\/)\.env$|\.local$/;
const PLAIN_WORDS = /^[a-z]+([ _-][a-z]+)*$/i;
const LOCAL_ADDRESS = /(:\/\/|@)(localhost|127\.0\.0\.1|[\w-]+(?=:\d))(?![\w.-])/;
const LOG = ["log", "--format=commit %H", "--topo-order", "--diff-merges=off", "--no-show-signature"];

/** The keys, env files and credentials of the user's own that the commits after `base` add. */
export async function addedSecrets({
  repository: { root },
  base,
  commit,
  config,
}: Omit<WorkSinceBase, "config"> & { config: Allowed }): Promise<AddedSecret[]> {
  learnFolder(root);
  const find = secretFinder(knownSecrets().filter(({ credential, ordinary }) => credential && !ordinary));
  const allowed = ignore().add(config.privacy.allowSecrets);
  const search = async (command: string[], revisions: string[]) => {
    const found = new Map<string, Candidate>();
    await eachHunk(root, [command, revisions], (hunk) => {
      if (allowed.ignores(hunk.file)) return;
      // In a log, the commit that first added it comes last.
      for (const each of [...envValuesIn(hunk), ...keysIn(hunk, find)])
        found.set(`${each.file}\0${each.value}`, each);
    });
    return found;
  };
  const [atTip, ever] = await Promise.all([
    search(["diff"], [base, commit]),
    search(LOG, [`${base}..${commit}`]),
  ]);
  const candidates = [...atTip.values(), ...[...ever].flatMap(([key, each]) => (atTip.has(key) ? [] : each))];
  const values = candidates.map(({ value }) => value);
  const old = valuesInCommit(root, base, values);

  // One finding for a line, and one for all the lines of a private key.
  const places = new Map<string, AddedSecret>();
  for (const { value, ...secret } of candidates.filter((each) => !old.has(each.value)).reverse())
    places.set([secret.file, secret.onlyIn, secret.kind === PRIVATE_KEY || secret.line].join("\0"), secret);
  return [...places.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

function keysIn(hunk: Hunk, find: SecretFinder): Candidate[] {
  const text = hunk.lines.join("\n");
  let [index, lineEnd] = [-1, -1];
  return find(text).flatMap(({ start, end, kind }) => {
    while (lineEnd < start) lineEnd += (hunk.lines[++index]?.length ?? 0) + 1;
    const value = text.slice(start, end);
    if (!hunk.lines[index]?.startsWith("+") || isHarmless(kind, value, text.slice(end, end + 100))) return [];
    return candidateAt(hunk, index, kind, value);
  });
}

/** Any real value in a new env file, and any credential added to one that was tracked already. */
function envValuesIn(hunk: Hunk): Candidate[] {
  if (!isDotenvFile(hunk.file)) return [];
  const isPersonal = hunk.isNewFile && PERSONAL_ENV_FILE.test(hunk.file);
  return hunk.lines.flatMap((line, index) =>
    (line.startsWith("+") ? secretsIn(hunk.file, line.slice(1).trim()) : [])
      .filter(({ value, credential }) => (hunk.isNewFile || credential) && !isSample(value))
      .filter((secret) => isPersonal || isRealValue(secret, line))
      .map(({ name, value }) => candidateAt(hunk, index, `value of ${name}`, value)),
  );
}

/** A committed `.env.test` or `.env.production` rightly holds made-up passwords and what is public anyway. */
function isRealValue({ name, value, credential }: KnownSecret, line: string): boolean {
  if (isStockPassword(value)) return false;
  if (credential) return looksRandom(value) || !LOCAL_ADDRESS.test(line);
  return !SHIPPED_NAME.test(name) && !PLAIN_WORDS.test(value) && !LOCAL_ADDRESS.test(value);
}

function candidateAt(
  { file, firstLine, commit }: Hunk,
  index: number,
  kind: string,
  value: string,
): Candidate {
  return { file, line: firstLine + index, kind, value, ...(commit && { onlyIn: commit }) };
}

function isHarmless(kind: string, value: string, following: string): boolean {
  if (kind === PRIVATE_KEY) return false;
  return (
    OFTEN_HARMLESS.includes(kind) ||
    isSample(value) ||
    isStockPassword(value) ||
    (kind === "URL password" && (!looksRandom(value) || SAMPLE_HOST.test(following)))
  );
}
