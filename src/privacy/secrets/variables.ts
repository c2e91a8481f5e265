import { findSecrets } from "./find.js";
import type { KnownSecret } from "./secret.js";
import { looksRandom } from "./value-shape.js";

/** These open a login without being a secret themselves. */
const ACCESS =
  /^(SSH_AUTH_SOCK|GIT_ASKPASS|GOOGLE_APPLICATION_CREDENTIALS|CI_REPOSITORY_URL|CLAUDE_\w*_FILE_DESCRIPTOR)$/;
/** Names that follow no rule. */
const ISSUED = /^(ANTHROPIC_\w*HEADERS|OTEL_\w*HEADERS|AWS_ACCESS_KEY_ID|BW_SESSION|OP_SESSION_\w+)$/;
/** No command works without these, whatever they hold. */
const ESSENTIAL = /^(PATH|HOME|(OLD)?PWD|SHELL|USER|LOGNAME|HOSTNAME|TMPDIR|TERM|LANG|LC_\w+|_)$/;

// The next five are matched against a name in capitals, with `_` between its words.
const SECRET_WORD =
  /(TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|SEED_PHRASE|CREDENTIALS?|(^|_)(SSH|DB|SMTP|STORE|KEY)?PASS|(_|BIND|ROOT)PWD?|_PAT|(^|_)(JWT|BEARER|MNEMONIC|CREDS|SECRETS|AUTH|AUTHORIZATION)|(API|ACCESS|SECRET|PRIVATE|MASTER|ENCRYPTION|LICEN[CS]E|ACCOUNT|AUTH)_?KEY)(?=\d*(_|$))/;
/** A key or a salt is a secret only if its value looks like one: `SORT_KEY=name` is none. */
const MAYBE_SECRET = /(^|_)(KEYS?|PK|SECRET_ID|SALT|PEPPER|COOKIE|DSN|WEBHOOK(_URL)?)(_\d+)?$/;
const WEBHOOK = /(^|_)(WEB)?HOOKS?(_|$)/;
const PUBLIC = /(^|_)(PUBLIC|PUBLISHABLE|CACHE|GPG|SESSION|IDEMPOTENCY|HOST)_KEYS?$|^GIT_CONFIG_KEY_/;
/** `TOKEN_URL` and `PASSWORD_STORE_DIR` say something about a secret. */
const ABOUT_SECRET =
  /_(FILE|PATH|DIR|HOME|SOCK(ET)?|UR[LI]|ENDPOINT|HOST|PORT|DOMAIN|REGION|NAME|USER(NAME)?|EMAIL|ID|ARN|TYPE|MODE|METHOD|PROVIDERS?|BACKEND|STORE|HASHERS?|ENCODER|POLICY|STRATEGY|REGEXP?|PATTERN|FIELD|LABEL|HELPER|COMMAND|CMD|ALG(ORITHM)?|ISSUER|AUDIENCE|SCOPES?|HEADER|PREFIX|TTL|EXPIR[A-Z]+(_IN|_AT)?|LIFETIME|TIMEOUT|LENGTH|LIMIT|VERSION|ENABLED|DISABLED|REQUIRED)$/;

const SWITCH = /^(true|false|yes|no|on|off|none|null|[01])$/i;
const PATH_VALUE = /^(~|\.{1,2})?\/[^\s+=]*$/;
const REFERENCE = /^\$\{?\w+\}?$/;
/** A password in a URL, a connection string or a list of options. */
const INNER_PASSWORDS = [
  /:\/\/[^\s:@/]*:([^\s/]+)@/g,
  /^[\w.-]+:(\S+)@(?:tcp|unix)\(/g,
  // Oracle's `user/password@host:port/service`.
  /^(?:jdbc:oracle:\w+:)?\w+\/([^\s/@]+)@(?:\/\/)?[\w.-]+:\d+[/:]\w/g,
  /(?:passw(?:or)?d|\bpwd|[?&](?:\w+_)?(?:token|secret|api_?key|sig))=([^\s;&"']+)/gi,
];
/** Parts of a URL that are a secret only if they look like one. */
const URL_USER_OR_KEY = /(?::\/\/(?=[^\s:@/]+:?@)|[?&]key=)([^\s:@/&]{16,})/g;

/** The secrets in an environment: a credential variable's value, or the password or key inside it. */
export function credentialVariables(env: NodeJS.ProcessEnv): KnownSecret[] {
  return Object.entries(env).flatMap(([name, value]) =>
    secretsOf(name, value ?? "").map((secret) => ({
      name,
      value: secret,
      // Replacing every `postgres` or `1234` would garble the text around it.
      ordinary: secret.length < 6 || /^([a-z]{1,11}|\d{1,7})$/i.test(secret),
      credential: true,
    })),
  );
}

/** The variables that hold a credential, by their name or their value, or that hold one of `known`. */
export function credentialNames(env: NodeJS.ProcessEnv, known: readonly KnownSecret[] = []): string[] {
  const credentials = known.filter(({ credential }) => credential);
  const isKnown = (name: string, value: string) =>
    credentials.some((secret) =>
      // A development password is often the project's name, which other variables hold too.
      !secret.ordinary && (secret.name === name || looksRandom(secret.value) || /\W/.test(secret.value))
        ? value.includes(secret.value)
        : value === secret.value && (secret.name === name || value.length >= 16),
    );
  return Object.entries(env)
    .filter(([name, value]) => {
      if (!value || ESSENTIAL.test(name)) return false;
      return ACCESS.test(name) || secretsOf(name, value).length > 0 || isKnown(name, value);
    })
    .map(([name]) => name);
}

/** Whether a setting of this name and value, in a file or in the environment, holds a credential. */
export function isCredential(name: string, value: string): boolean {
  return secretsOf(name, value).length > 0;
}

export function secretsOf(name: string, whole: string): string[] {
  const value = whole.trim();
  if (!value || ESSENTIAL.test(name) || ACCESS.test(name) || SWITCH.test(value)) return [];
  const inside = [
    ...INNER_PASSWORDS.flatMap((pattern) => groupsOf(pattern, value)),
    ...groupsOf(URL_USER_OR_KEY, value).filter((part) => looksRandom(part)),
    ...findSecrets(value).map(({ start, end }) => value.slice(start, end)),
  ].filter((secret) => !REFERENCE.test(secret) && !SWITCH.test(secret));
  // Line by line, as tools show a long value behind line numbers.
  const lines = isNamedSecret(name, value) ? value.split(/\s*\n\s*/) : [];
  return [...new Set([...lines.filter((line) => /\w/.test(line) && !line.startsWith("-----")), ...inside])];
}

export function isNamedSecret(name: string, value: string): boolean {
  if (ISSUED.test(name)) return true;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z0-9]+/g, "_")
    .toUpperCase();
  // Base64 may begin with a slash too.
  const isPath = PATH_VALUE.test(value) && (/[._-]/.test(value) || !looksRandom(value));
  if (isPath || REFERENCE.test(value) || PUBLIC.test(words)) return false;
  // Bundler names a login after its host.
  if (/^BUNDLE_\w+__\w+$/.test(name) && /^[^\s:/]+:[^\s/]+$/.test(value)) return true;
  if (MAYBE_SECRET.test(words) && value.length >= 12 && looksRandom(value)) return true;
  // A webhook's address is mostly words, and one part of its path is the key.
  if (WEBHOOK.test(words) && value.split(/[/?&=]/).some((part) => part.length >= 16 && looksRandom(part)))
    return true;
  if (!SECRET_WORD.test(words) || ABOUT_SECRET.test(words)) return false;
  // `AUTH_SERVICE=accounts` is a setting of the login.
  if (!SECRET_WORD.test(words.replace(/(^|_)AUTH\d*_(?!KEY)/, "_")) && /^[a-z.-]+$/i.test(value))
    return looksRandom(value);
  // `DB_PASSWORD=1234` is a password, and `TOKEN_BUDGET=1234` is not.
  return new RegExp(`${SECRET_WORD.source}[_\\d]*$`).test(words) || !/^[\d.]+[a-z]{0,2}$/i.test(value);
}

function groupsOf(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
}
