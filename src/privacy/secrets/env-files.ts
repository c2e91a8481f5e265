import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { parseEnv } from "node:util";
import { MB } from "../../platform/read-text.js";
import { orNothing } from "../../text/errors.js";
import { loginsIn } from "./logins.js";
import type { KnownSecret } from "./secret.js";
import { looksRandom } from "./value-shape.js";
import { isNamedSecret, secretsOf } from "./variables.js";

export interface SecretFiles {
  secrets: KnownSecret[];
  /** The files that hold them. */
  files: string[];
  /** Those of `files` whose content cannot be recognised in a request: binary or huge. */
  opaque: string[];
}

// Editors and file managers name their copies `.env~`, `.env copy` and `.env2`.
const ENV_FILE = /(^|[._-])env(rc)?($|[._-])|^#?\.env(rc)?[~# \d]|^\.(dev\.vars|flaskenv)/i;
const DOTENV = /^#?\.env(rc)?($|[._~# \d-])|\.env$|^\.(dev\.vars|flaskenv)/i;
const SAMPLE_FILE = /(^|[._-])(example|sample|template|tmpl|tpl|dist|schema)($|\.)|\.pub$/i;
const SOURCE_FILE = /\.([cm]?[jt]sx?|pyc?|rb|go|rs|java|class|o|md|log)$/i;

/** These hold random text that is no secret. */
const IDENTIFIER_NAME = /(^|_)(SHA|COMMIT|REVISION|HASH|ID|PUBLIC|PUBLISHABLE)($|_)/i;
const ORDINARY =
  /^(\d{1,7}(ms|[smhd])?|true|false|null|none|enabled|disabled|development|production|staging|test(ing)?|local|default|verbose|warning|(postgres(ql)?|mysql|mariadb|mongodb|redis|sqlite3?)|password|secret|admin|root|user(name)?|changeme|example|database|[a-z]{2}(-[a-z]+)+-\d|(\w+:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0)(:\d+)?[a-z/]*|\$\{?\w+\}?)$/i;
const ASSIGNMENT = /^[ \t#]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(.*)$/gm;

export function isEnvFile(path: string): boolean {
  const name = basename(path);
  return ENV_FILE.test(name) && !SAMPLE_FILE.test(name) && !SOURCE_FILE.test(name);
}

/** An env file by one of the usual names, unlike `setup-env.sh` or `env.yml`. */
export function isDotenvFile(path: string): boolean {
  return DOTENV.test(basename(path)) && isEnvFile(path);
}

/** The values in those of `paths` that are env files, and the credentials in the others. */
export function readSecretFiles(paths: readonly string[]): SecretFiles {
  const found: SecretFiles = { secrets: [], files: [], opaque: [] };
  for (const path of paths) {
    // A named pipe would never end, and another user's file has nothing that could leak from here.
    const stat = orNothing(() => statSync(path));
    if (!stat?.isFile() || SAMPLE_FILE.test(basename(path))) continue;
    const bytes = stat.size > MB ? undefined : orNothing(() => readFileSync(path));
    const opaque = !bytes || bytes.includes(0);
    const texts = bytes && (!opaque || isEnvFile(path)) ? decodingsOf(bytes) : [];
    const secrets = texts.flatMap((text) => secretsIn(path, text));
    if (opaque) found.opaque.push(path);
    if (opaque || secrets.length > 0) found.files.push(path);
    found.secrets = found.secrets.concat(secrets);
  }
  return found;
}

/** The file as UTF-8 and as Latin-1, as programs print either. Dropping zero bytes decodes most UTF-16. */
function decodingsOf(bytes: Buffer): string[] {
  const texts = [bytes.toString(), bytes.toString("latin1")];
  const tidy = (text: string) => text.replace(/^(\ufeff|ï»¿|ÿþ|þÿ)|\0/g, "").replace(/\r\n?/g, "\n");
  return [...new Set(texts.map(tidy))];
}

export function secretsIn(path: string, text: string): KnownSecret[] {
  const logins = loginsIn(path, text).flatMap(({ name, value }) => secretsInValue(name, value, true));
  if (!isEnvFile(path)) return logins;
  // Both as a program reads a value and as the file shows it, which may be in a comment or hold a `#`.
  const shown = [...text.matchAll(ASSIGNMENT)].map(([, name = "", value = ""]) => [name, unquoted(value)]);
  const values = [...Object.entries(parseEnv(text)), ...shown].flatMap(([name = "", value = ""]) =>
    secretsInValue(name, value, isNamedSecret(name, value)),
  );
  const seen = new Set(values.map(({ value }) => value));
  return [...values, ...logins.filter(({ value }) => !seen.has(value))];
}

function unquoted(raw: string): string {
  return /^(["'`])((?:\\.|[^\\])*?)\1/.exec(raw)?.[2] ?? raw.replace(/(^|\s)#.*/, "").replace(/^["'`]/, "");
}

/** Each line of a value by itself, as tools put line numbers between them, and any password inside it. */
function secretsInValue(name: string, whole: string, named: boolean): KnownSecret[] {
  return whole
    .split(/\n|\\n(?=.{20})/)
    .flatMap(splitLongLine)
    .flatMap((line) => {
      const value = line.trim();
      if (!value || value.startsWith("-----")) return [];
      const ordinary = isOrdinary(value, named);
      const address = /:\/\/|^[.~]?\/|\s|\.[a-z]{2,5}(:\d+)?$/.test(value);
      const random = !address && !IDENTIFIER_NAME.test(name) && value.length >= 20 && looksRandom(value);
      const credential = named || random;
      const inner = secretsOf("", value)
        .filter((part) => part !== value && !isOrdinary(part, true))
        .map((part) => ({ name, value: part, ordinary: false, credential: true }));
      const flag = /^(true|false|null|none|\$\{?[A-Z_]+\}?)$/i.test(value);
      return ordinary && (!named || flag) ? inner : [{ name, value, ordinary, credential }, ...inner];
    });
}

function isOrdinary(value: string, named: boolean): boolean {
  return ORDINARY.test(value) || value.length < (named && !/^[a-z]+$/i.test(value) ? 6 : 8);
}

/** Tools cut long lines short, and a regular expression cannot hold a whole encoded key store. */
function splitLongLine(line: string): string[] {
  return line.length <= 1000 ? [line] : (line.match(/.{1,1000}$|.{500}/gsu) ?? []);
}
