import { basename } from "node:path";
import { kindOfName, NAME_HINT } from "./assignments.js";
import { findSecrets } from "./find.js";
import { isCode, isReference, looksLikePassword, looksRandom } from "./value-shape.js";
import { secretsOf } from "./variables.js";

interface Login {
  name: string;
  value: string;
}

const VALUE = String.raw`("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s,{["'<][^\s<]*)`;
/** A name and its value in JSON, YAML, TOML, INI, a script, XML, NuGet's XML and the fish shell. */
const FIELDS = [
  String.raw`(?<![\w.-])(?=[\w.-]{0,60}(?:${NAME_HINT}))([\w.-]+)["']?\]?[ \t]*(?:=>|[=:])[ \t]*(?=${VALUE})`,
  String.raw`<([\w.-]+)>([^<\n]+)<`,
  String.raw`key="([\w.-]+)"\s+value=${VALUE}`,
  String.raw`^[ \t]*set(?:[ \t]+-\S+)*[ \t]+(\w+)[ \t]+${VALUE}`,
].map((source) => new RegExp(source, "gim"));
/** Formats that give a password no `=`, by the name of their file. */
const PASSWORD_FILES: [name: RegExp, password: RegExp][] = [
  [/netrc|authinfo/i, /(?:^|\s)password\s+("[^"\n]*"|\S+)/g],
  [/pgpass/i, /^(?!#)(?:(?:[^:\\\n]|\\.)*:){4}(.+)$/gm],
];
const LONGEST_LINE = 20_000;

/** The passwords, tokens and keys in a credential file of any format. */
export function loginsIn(path: string, whole: string): Login[] {
  const file = basename(path);
  const recognised = findSecrets(whole).map(({ start, end }) => whole.slice(start, end));
  // A line this long is data, and a search for settings in it would be slow.
  const text = whole
    .split("\n")
    .filter((line) => line.length < LONGEST_LINE)
    .join("\n");
  const passwords = PASSWORD_FILES.filter(([name]) => name.test(file))
    .flatMap(([, pattern]) => [...text.matchAll(pattern)])
    .flatMap(([, value = ""]) => [unquoted(value), value.replace(/\\([:\\])/g, "$1")]);
  const fields = FIELDS.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(
    ([, name = "", value = ""]) => loginsOf(name, value),
  );
  const inAddresses = (text.match(/:\/\/\S+/g) ?? []).flatMap((address) => secretsOf("", address));
  const unnamed = [...passwords, ...inAddresses, ...loneValue(path, text), ...recognised];
  return [...fields, ...unnamed.map((value) => ({ name: file.replace(/[^\w.-]/g, "_"), value }))];
}

function loginsOf(name: string, written: string): Login[] {
  // In code a bare `key` is seldom a secret, but in a credential file it is.
  const kind = /^key$/i.test(name) ? "key" : kindOfName(name);
  const value = unquoted(written);
  if (!kind || isReference(value) || (value === written && isCode(value))) return [];
  // `credentials: same-origin` and `sort_key: name` are settings.
  if (kind !== "password" && !looksRandom(value) && (kind === "key" || !/\d|.{16}/.test(value))) return [];
  // Docker and npm keep `user:password` in base64.
  const decoded = /auth$/i.test(name) ? Buffer.from(value, "base64").toString() : "";
  const inner = /^[!-9;-~]+:([ -~]+)$/.exec(decoded)?.[1];
  return [value, value.replace(/\\(["'\\/])/g, "$1"), ...(inner ? [inner] : [])].map((each) => ({
    name,
    value: each,
  }));
}

/** A file that holds nothing but its secret, as `.vault-token` and Docker's secrets do. */
function loneValue(path: string, text: string): string[] {
  const value = text.trim();
  if (/\n|^[{[#]|=[^=]/.test(value)) return [];
  const named = /token|secret|pass|\.key$/i.test(basename(path));
  return named || (!/\s/.test(value) && looksLikePassword(value)) ? [value] : [];
}

function unquoted(value: string): string {
  return /^(["']).*\1$/.test(value) ? value.slice(1, -1) : value.trim();
}
