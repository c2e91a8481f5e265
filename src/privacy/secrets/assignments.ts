import type { FoundSecret } from "./secret.js";
import { isCode, isReference, isSample, looksLikePassword, looksRandom } from "./value-shape.js";

const QUOTE = String.raw`\\{0,3}["'\x60]`;
/** What joins a name to its value. */
const SEPARATORS = [
  // Markdown's `**a:** b` and `| a | b |`, and a default in `env.A || "b"`
  String.raw`(?::\*\*|\*\*:| \|)[ \t]{1,40}|[ \t](?:\|\||\?\?)[ \t](?=${QUOTE})`,
  // `a = b`, `"a": b`, `a["b"] => c`, `a: str = b`
  String.raw`(?:${QUOTE})?\]?[ \t]{0,40}(?::[ \t]?&?[A-Za-z]{3,9}[ \t]=|[:?]=|[!=]==?|=>|:(?!:)|=)[ \t]{0,40}`,
  // `<add key="a" value="b">`, and `name: a` above `value: b`
  String.raw`(?:${QUOTE})?(?:,| \{)?\s{1,40}(?:${QUOTE})?(?:value|default)(?:${QUOTE})?[ \t]{0,9}[:=][ \t]?`,
  // `define("a", "b")`, `setA("b")`, `a "b"`
  String.raw`(?:${QUOTE},[ \t]?|\(|[ \t]{1,40}| is )(?=${QUOTE})`,
  // `<a>b</a>`
  String.raw`>(?=[^\s<>]{6,500}<\/)`,
  // `--a b`, `ENV A b`
  String.raw`[ \t](?<=(?:\s-|ENV )[\w-]{1,60}.)`,
];
/** Part of every name that `kindOfName` knows, for a quick first search. */
export const NAME_HINT = String.raw`secret|token|pa(?:ss|t\b)|pw|key|credential|auth|salt|pepper`;
const NAME_END = new RegExp(String.raw`(?:${NAME_HINT})[\w.-]*`, "gi");
const SEPARATOR = new RegExp(SEPARATORS.join("|"), "y");
const QUOTED = new RegExp(String.raw`([bru@]?(${QUOTE}))((?:(?!\2)\S){6,4000})(?:\2|$)`, "y");
const BARE = /[^\s"'`,;<>(){}[\]\\]+/y;
/** In a URL's query, the next parameter ends a value. */
const PARAMETER = /[^\s"'`,;<>(){}[\]\\&#]+/y;
const LONGEST_NAME = 60;

/** Words after the one that says what a name holds, as in `SECRET_KEY_BASE` and `token_prod_2`. */
const QUALIFIER =
  /(?:_(?:\d+|v\d|base(?:64)?|b64|hex|value|data|string|str|prod(?:uction)?|live|dev|staging|test|old|new))+$/;
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)|(?:^|_)(?:pass|pwd?))$/;
const SECRET_NAME =
  /(?:secret|token|credentials?|(?:^|_)(?:auth|salt|pepper)|._pat|(?:api|access|private|secret|auth|client|app|application|licen[cs]e|signing|encryption|master|service|account|admin|subscription|shared|preshared|consumer)_?key)$/;
const PUBLIC_NAME =
  /(?:public|pub|publishable|site|cache|primary|foreign|sort|partition|idempotency|object|storage|page|next|continuation|sync|gpg|host)_?(?:key|token)/;

/** What a name says of its value. Any kind of `key` may be a secret, but most are not. */
export function kindOfName(name: string): "password" | "secret" | "key" | undefined {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z\d])|[^A-Za-z\d]+/g, "_")
    .toLowerCase()
    .replace(/_$/, "")
    .replace(QUALIFIER, "");
  if (PUBLIC_NAME.test(words)) return undefined;
  if (PASSWORD_NAME.test(words)) return "password";
  if (SECRET_NAME.test(words)) return "secret";
  return /._key$/.test(words) ? "key" : undefined;
}

/** Values that look like secrets and are given to a name that says so, in any language or settings format. */
export function assignedSecrets(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  let searchedTo = 0;
  for (const { 0: ending, index } of text.matchAll(NAME_END)) {
    const separator = index >= searchedTo && matchAt(SEPARATOR, text, index + ending.length);
    if (!separator) continue;
    let nameStart = index;
    while (index - nameStart < LONGEST_NAME && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const kind = kindOfName(text.slice(nameStart, index + ending.length).slice(-LONGEST_NAME));
    if (!kind) continue;
    const inQuery = /[?&]/.test(text.charAt(nameStart - 1));
    const { start, value } = valueAt(text, separator.index + separator[0].length, inQuery);
    // No text is searched twice, or a long row of assignments would take quadratic time.
    searchedTo = start + value.length;
    if (isSecret(value, kind)) found.push({ start, end: searchedTo, kind: "assigned secret" });
  }
  return found;
}

function valueAt(text: string, start: number, inQuery: boolean): { start: number; value: string } {
  const [, opening = "", , quoted] = matchAt(QUOTED, text, start) ?? [];
  if (quoted) return { start: start + opening.length, value: quoted };
  const bare = matchAt(inQuery ? PARAMETER : BARE, text, start)?.[0] ?? "";
  const end = start + bare.length;
  if (isCode(bare) || /[([]/.test(text.charAt(end))) return { start: end, value: "" };
  // A sentence may end with it.
  return { start, value: bare.replace(/\.$/, "") };
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function isSecret(value: string, kind: string): boolean {
  const shortest = { password: 6, secret: 12 }[kind] ?? 20;
  if (value.length < shortest || isSample(value) || isReference(value)) return false;
  return kind === "password" ? looksLikePassword(value) : looksRandom(value);
}
