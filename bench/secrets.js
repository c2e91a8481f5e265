// How many published sample secrets are recognised, how often ordinary code raises an alarm, and the speed.
// Usage: node bench/secrets.js [--samples DIR]... [--code DIR]... [--gitleaks RULES.toml] [--secretlint DIR] [--show]
// A samples folder holds the YAML rules of Nosey Parker or Kingfisher, each with its `examples`. A later folder
// is judged without the samples of an earlier one. --secretlint names a folder where its preset is installed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parseArgs } from "node:util";
import glob from "fast-glob";
import { parse } from "yaml";
import { importSource } from "../scripts/import-source.js";
import { gitleaksRules } from "./gitleaks-rules.js";
import { cpuTime, report } from "./support.js";

const MB = 2 ** 20;
const folders = { type: "string", multiple: true, default: [] };
const { values: given } = parseArgs({
  options: {
    samples: folders,
    code: folders,
    gitleaks: { type: "string" },
    secretlint: { type: "string" },
    show: { type: "boolean" },
  },
});
const { findSecrets } = await importSource("src/privacy/secrets/find.ts");
const { OFTEN_HARMLESS } = await importSource("src/privacy/secrets/formats.ts");

/** Each gives, for each text, what it found there. */
const scanners = {
  cst: (texts) =>
    texts.map((text) =>
      findSecrets(text).map(({ start, end, kind }) => ({
        kind,
        shown: text.slice(Math.max(0, start - 40), Math.min(end, start + 70)),
      })),
    ),
  ...(given.gitleaks && { gitleaks: (texts) => texts.map(gitleaksRules(given.gitleaks)) }),
  ...(given.secretlint && { secretlint }),
};

async function secretlint(texts) {
  const resolve = createRequire(join(given.secretlint, "package.json")).resolve;
  const { lintSource } = await import(resolve("@secretlint/core"));
  const { creator } = await import(resolve("@secretlint/secretlint-rule-preset-recommend"));
  const options = { config: { rules: [{ id: "preset", rule: creator }] }, noPhysicFilePath: true };
  const found = [];
  for (const content of texts) {
    const source = { content, filePath: "text.txt", contentType: "text" };
    found.push((await lintSource({ source, options })).messages.map(({ ruleId }) => ({ kind: ruleId })));
    // It leaves a mark for each rule and text, and gets slower with each.
    performance.clearMarks();
    performance.clearMeasures();
  }
  return found;
}

/** These rules are for names, addresses and hashes, which are no secrets. */
const NO_SECRET =
  /\b(id|identifier|arn|bucket|domain|host|hash|username|public|publishable|endpoint|instance)\b/i;
const seen = new Set();
for (const cwd of given.samples) {
  const rules = glob
    .sync("**/*.{yml,yaml}", { cwd, absolute: true })
    .flatMap(
      (path) => parse(readFileSync(path, "utf8"), { uniqueKeys: false, logLevel: "silent" })?.rules ?? [],
    )
    .filter(({ name, visible }) => visible !== false && !NO_SECRET.test(name));
  const texts = rules
    .flatMap(({ examples = [] }) => examples.map(String))
    .filter((text) => !seen.has(text.trim()) && seen.add(text.trim()));
  for (const [name, scan] of Object.entries(scanners)) {
    const found = await scan(texts);
    const missed = texts.filter((_, index) => found[index].length === 0);
    const share = Math.round(100 - (100 * missed.length) / texts.length);
    console.log(
      `${cwd}: ${name} finds a secret in ${texts.length - missed.length} of ${texts.length} (${share}%)`,
    );
    if (given.show && name === "cst")
      for (const text of missed) console.log(`  ${JSON.stringify(text.slice(0, 200))}`);
  }
}

for (const cwd of given.code) {
  const texts = glob
    .sync("**", {
      cwd,
      absolute: true,
      dot: true,
      stats: true,
      followSymbolicLinks: false,
      ignore: ["**/.git"],
    })
    .filter(({ stats }) => stats.size < MB)
    .map(({ path }) => readFileSync(path, "utf8"))
    .filter((text) => !text.includes("\0"));
  const size = texts.reduce((total, text) => total + text.length, 0) / MB;
  console.log(`${cwd}: ${texts.length} files, ${size.toFixed(0)} MB`);
  for (const [name, scan] of Object.entries(scanners)) {
    let found;
    const time = await cpuTime(async () => {
      found = await scan(texts);
    });
    const files = (counts) => found.filter((each) => each.some(counts)).length;
    const stopped =
      name === "cst" ? `, ${files(({ kind }) => !OFTEN_HARMLESS.includes(kind))} by format` : "";
    console.log(
      `  ${name} finds something in ${files(Boolean)} files${stopped}; ${(time / size).toFixed(0)} ms a MB`,
    );
    if (given.show && name === "cst")
      for (const { kind, shown } of found.flatMap((each) => each.slice(0, 2)))
        console.log(`    ${kind}: ${JSON.stringify(shown)}`);
  }
}

const HOSTILE = [
  "a",
  "key",
  "token=",
  "secret_",
  "password: a",
  "--token ",
  "://a:",
  "eyJ-",
  "-eyJaaaaaaaaaaaa",
].concat([
  "a_",
  "curl -u ",
  "mysql ",
  "login a ",
  "key>",
  'key="',
  "-----BEGIN PRIVATE KEY-----",
  `${"aB3".repeat(21)}a\n`,
]);
const cost = (unit, size) => cpuTime(() => findSecrets(unit.repeat(size / unit.length)));
let worst = { ratio: 0 };
for (const unit of HOSTILE) {
  await cost(unit, MB / 16);
  const [small, large] = [await cost(unit, MB / 2), await cost(unit, 2 * MB)];
  if (given.show) console.log(`  ${JSON.stringify(unit)}: ${(large / 2).toFixed(0)} ms a MB`);
  if (large / small > worst.ratio) worst = { ratio: large / small, unit };
}
report("four times as much hostile text", worst.ratio, 8, `worst is ${JSON.stringify(worst.unit)}`);
