const PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** Has a vowel, and neither letters in a row that no word has nor only those of a hexadecimal number. */
const WORD =
  /^(?=.*[aeiouy])(?!.*(?:[^aeiouy]{5}|q[^ul]|[jvxz][^aeiouyptc]))(?![a-f]+$).{3,}$|^(?:https?|html|xml|ss[hl]|tls|jwt|db|id)$/i;
/** A variable, a template's slot, a format or a regular expression, standing where a value would. */
const REFERENCE =
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d*|[a-z]+(?:[A-Z][a-z]+)+)$|^[$#]\{|^\$\(|\$\{\w+[:}]|\{\{ ?[\w.$]|^\{\w*\}|^%[\w(]+[%)]|^<.*>$|^\^.*\$$|\[(?:a-z|A-Z|0-9)|\\[dsw][{+*]|^\[redacted|CST_SECRET_/;
const SAMPLE = /example|placeholder|your[_-]|dummy|redacted|change[_-]?me|x{6}|^<.*>$|(.)\1{11}/i;
/** Words that tutorials, images' defaults and tests make their passwords of. */
const STOCK_WORDS =
  /pass(word|wd|phrase)?|secret|token|key|api|jwt|admin|root|user|guest|super|minio|postgres|mysql|test(ing)?|dev(elopment)?|local|fake|mock|not|real|my|qwerty|(?<![a-z])a(?![a-z])|0?1(2(3(4(56?7?8?9?0?)?)?)?)?|[ _!-]/gi;
/** Such as `shop_dev` and `test-signing-key`. */
const FOR_DEVELOPMENT = /^(?=[a-z_-]+$)(.*[_-])?(dev|test|local|fake|mock)([_-]|$)/;
/** The start of a long value says as much as all of it. */
const SAMPLED_LENGTH = 200;

/** Tells `x7Kq92mZ` from `postgres`, `${DB_PASS2}` and `oauth2AccessToken`: little of it is made of words. */
export function looksRandom(value: string): boolean {
  const text = value.slice(0, SAMPLED_LENGTH);
  if (!/[A-Za-z]/.test(text) || /^0x\w{1,16}$/.test(text) || REFERENCE.test(text)) return false;
  const parts = text.match(PARTS) ?? [];
  const length = parts.join("").length;
  const inWords = parts.filter((part) => WORD.test(part)).join("").length;
  const numbers = parts.filter((part) => /^\d/.test(part)).length;
  if (numbers >= 3 && !/[_./ -]/.test(text)) return inWords < 0.8 * length;
  return (
    (numbers >= 2 || length >= 16 || (parts.length >= 5 && !/[_.-]/.test(text))) && inWords < 0.5 * length
  );
}

/** Also true of what a person makes up to get past a password rule, such as `Summer&Rain24`. */
export function looksLikePassword(value: string): boolean {
  if (looksRandom(value)) return true;
  if (value.length < 8 || !/[A-Za-z]/.test(value) || /^0x/.test(value) || REFERENCE.test(value)) return false;
  const [digit, bothCases] = [/\d/.test(value), /[a-z]/.test(value) && /[A-Z]/.test(value)];
  if (/[!@#$%^&*]/.test(value)) return digit || bothCases || /^[a-z]+[!#$%^&*]+[a-z]*$/.test(value);
  return digit && (bothCases || /[a-z]\d+[a-z]/.test(value)) && !/pass|secret|test|[_./:]/i.test(value);
}

/** Whether a value only says where the secret is: in a variable, a file or at an address. */
export function isReference(value: string): boolean {
  return REFERENCE.test(value) || /^[a-z]+:\/\/|^arn:|^[.~]*\/[a-z.]+\/|\.(?:pem|key|json|txt)$/.test(value);
}

/** Whether a value without quotes is an expression: `config.token`, `*key`, `read(`. */
export function isCode(value: string): boolean {
  return /^[!&*@$]*[A-Za-z_$][\w$]{0,23}(?:(?:[?!]?\.|->|::)[A-Za-z_$][\w$]{0,23}(?![\w$])|[([])|^[!&*@$=]+[A-Za-z_]+\d?$|^[`<]/.test(
    value,
  );
}

/** What documentation writes in a secret's place. */
export function isSample(value: string): boolean {
  return SAMPLE.test(value);
}

/** Whether anyone might type this password by themselves: `password123`, `minioadmin`, `test-secret`. */
export function isStockPassword(value: string): boolean {
  return value.replace(STOCK_WORDS, "") === "" || FOR_DEVELOPMENT.test(value);
}
