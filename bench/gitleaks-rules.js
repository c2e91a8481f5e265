// Applies the rules of a gitleaks.toml as cst would have to: as JavaScript regular expressions. These have no
// inline flags, so a rule that ignores case anywhere ignores it everywhere. Rules for certain paths are left out.
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";

/** A function that gives the rules that a text breaks. */
export function gitleaksRules(path) {
  const { rules, allowlist } = parse(readFileSync(path, "utf8"));
  const compiled = rules
    .filter(({ regex, path }) => regex && !path)
    .map((rule) => ({
      ...rule,
      pattern: translate(rule.regex, "g"),
      allowlists: [allowlist, ...(rule.allowlists ?? [])]
        .filter(({ condition }) => condition !== "AND")
        .map((list) => ({ ...list, patterns: (list.regexes ?? []).map((source) => translate(source)) })),
    }));
  return (text) => {
    const lower = text.toLowerCase();
    return compiled
      .filter(({ keywords }) => !keywords?.length || keywords.some((word) => lower.includes(word)))
      .filter((rule) => [...text.matchAll(rule.pattern)].some((match) => counts(rule, match)))
      .map(({ id }) => ({ kind: id }));
  };
}

function counts({ entropy = 0, secretGroup, allowlists }, match) {
  const secret = match[secretGroup] ?? match.slice(1).find(Boolean) ?? match[0];
  const { input, index } = match;
  const line = () => input.slice(input.lastIndexOf("\n", index) + 1, index + match[0].length);
  const isAllowed = ({ patterns, stopwords = [], regexTarget }) =>
    stopwords.some((word) => secret.toLowerCase().includes(word)) ||
    patterns.some((pattern) =>
      pattern.test(regexTarget === "line" ? line() : regexTarget === "match" ? match[0] : secret),
    );
  return entropyOf(secret) > entropy && !allowlists.some(isAllowed);
}

function translate(source, flags = "") {
  const plain = source
    .replace(/\(\?i\)/g, "")
    .replaceAll("(?s:.)", "[^]")
    .replace(/\(\?-?[is]:/g, "(?:")
    .replaceAll("(?P<", "(?<")
    .replaceAll("[:alnum:]", "A-Za-z0-9")
    .replaceAll("\\z", "$");
  return new RegExp(plain, source.includes("(?i") ? `${flags}i` : flags);
}

function entropyOf(text) {
  const shares = [...new Set(text)].map((character) => (text.split(character).length - 1) / text.length);
  return -shares.reduce((total, share) => total + share * Math.log2(share), 0);
}
