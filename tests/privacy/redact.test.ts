import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { redactSecrets } from "../../src/privacy/secrets/redact.js";
import { githubToken, noise } from "../helpers/secrets.js";

test.each([
  ["Anthropic key", `sk-ant-api03-${noise(93)}AA`],
  ["OpenAI key", `sk-proj-${noise(120)}`],
  ["GitHub token", githubToken()],
  ["GitLab token", `glpat-${noise(20)}`],
  ["AWS access key", `AKIA${noise(16).toUpperCase()}`],
  ["Google key", `AIza${noise(35)}`],
  ["Slack token", `xoxb-${"1234567890"}-${noise(24)}`],
  ["Stripe key", `sk_live_${noise(24)}`],
  ["npm token", `npm_${noise(36)}`],
  ["JSON Web Token", `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`],
])("redacts a %s wherever it stands", (kind, key) => {
  for (const frame of ["@", "KEY=@\n", 'token: "@", // secretlint-disable', '"a\\n@\\n"', "?q=a%3D@&b"])
    expect(redactSecrets(frame.replace("@", key))).toBe(frame.replace("@", `[redacted ${kind}]`));
});

test.each([
  ["postgres://app:§@db.internal/app", "x7Kq92mZp"],
  ["aws_secret_access_key = §", noise(40)],
  ["curl -H 'Authorization: Bearer §'", noise(32)],
  ['{"clientSecret": "§"}', noise(24)],
  ["DB_PASSWORD=§", "h4x0r-Tr0ub4dor"],
])("redacts by context: %s", (frame, secret) => {
  expect(redactSecrets(frame.replace("§", secret)).replace(/\[redacted .*?\]/, "§")).toBe(frame);
});

test("redacts every line of a private key, however it is shown", () => {
  const pem = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
    type: "pkcs8",
    format: "pem",
  });
  const lines = String(pem).trim().split("\n");
  for (const shown of [
    lines.join("\r\n"),
    JSON.stringify({ pem }),
    lines.map((line) => `+${line}`).join("\n"),
    lines.map((line, index) => `${index + 1}\t${line}`).join("\n"),
    lines.slice(0, 5).join("\n"),
  ]) {
    const redacted = redactSecrets(shown);
    expect(lines.slice(1, -1).filter((line) => redacted.includes(line.slice(-12)))).toEqual([]);
    expect(redacted.split("\n")).toHaveLength(shown.split("\n").length);
  }
  expect(JSON.parse(redactSecrets(JSON.stringify({ pem }))).pem).toContain("[redacted private key]");
});

test.each([
  "const token = config.oauth2AccessToken;",
  'password: "correct-horse"',
  "postgres://postgres:postgres@localhost:5432/app",
  "https://user:$DB_PASS_V2_1@host/",
  "task-ant-api03-is-a-long-branch-name-for-a-task",
  "commit 8e4aa06c1f0b7a3d9e5f4c2b1a0d9e8f7c6b5a4d",
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) parse(pem);',
  "token: Base64Sha256Digest;",
])("leaves alone: %s", (text) => {
  expect(redactSecrets(text)).toBe(text);
});

test.each(["eyJ-", "-eyJaaaaaaaaaaaa", "://a:", "token=", "-----BEGIN PRIVATE KEY-----", "xoxb-1", "a"])(
  "gets through a megabyte of %s",
  (unit) => {
    const text = unit.repeat(2 ** 20 / unit.length);
    expect(redactSecrets(`${text} ${githubToken()}`)).toMatch(/ \[redacted GitHub token\]$/);
  },
);
