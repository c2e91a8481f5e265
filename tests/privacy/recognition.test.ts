import fc from "fast-check";
import { expect, test } from "vitest";
import { Mask } from "../../src/privacy/mask.js";
import { NameCodec } from "../../src/privacy/names/codec.js";
import { secretsIn } from "../../src/privacy/secrets/env-files.js";
import { redactor } from "../../src/privacy/secrets/replace.js";
import { ValueIndex } from "../../src/privacy/secrets/values.js";
import { githubToken, noise, privateKeyLines } from "../helpers/secrets.js";

const redact = redactor([]);
const RANDOM = noise(24, "random");
const marked = (text) => text.replace(/\[redacted .*?\]/g, "§");

test.each([
  "api_key = §",
  "STRIPE_SECRET_2: §",
  'secretKeyBase := "§"',
  "'auth_token' => '§',",
  'api_token: str = "§"',
  'os.environ["SERVICE_API_KEY"] = "§"',
  String.raw`{\"accessToken\":\"§\"}`,
  "<password>§</password>",
  '<add key="ClearTextPassword" value="§" />',
  "- name: DB_PASSWORD\n  value: §",
  "define('AUTH_SALT', '§');",
  'client.setApiKey("§")',
  "deploy --token § --force",
  "ENV NPM_TOKEN §",
  "https://example.com/a?x=1&api_key=§&y=2",
  "Server=db;Password=§;Database=app",
  "X-Api-Key: §",
  "machine example.com login me password §",
  "mysql -u root -p§ app",
  "git clone https://§@example.com/a.git",
  "The password is '§'.",
  "**Password:** §",
  "| password | § |",
  'process.env.API_KEY || "§"',
  "CREATE USER app IDENTIFIED BY '§';",
  "Set-Cookie: sid=§; HttpOnly",
  "redis-cli -h cache -a §",
  "requirepass §",
  "https://conda.example/t/§/main",
  'silent\nuser = "me:§"',
])("a random value is found in %j", (frame) => {
  expect(marked(redact(frame.replace("§", RANDOM)))).toBe(frame);
});

test.each(["Tr0ub4dor&3", "$uperS3cret&9", "pa$$Word!x", "Summer&Rain24", "a(b)#9Zq{x"])(
  "the password %s is found whole",
  (password) => {
    expect(marked(redact(`{"password": "${password}", "a": 1}`))).toBe('{"password": "§", "a": 1}');
  },
);

test.each([
  "const token = await getOAuth2Token(user1, scope2);",
  "password = request.form2.password1",
  'password: "${{ secrets.DB_PASSWORD_2 }}"',
  "DB_PASSWORD=$DB_PASSWORD_V2",
  'passwordPattern: "^(?=.*[A-Z])(?=.*\\d).{8,}$"',
  'password: "password123"',
  'token: "expired-refresh-token-2"',
  `publicKey: "${RANDOM}", nextPageToken: "${RANDOM}", key: "${RANDOM}"`,
  `"integrity": "sha512-${noise(86)}=="`,
  "private_key: /etc/ssl/private/site-2024.key",
  "ResetPassword::$createUrlCallback = null;",
  "readonly STENCIL_PASS_DEPTH_PASS: 0x0B96;",
  `-----BEGIN CERTIFICATE-----\n${noise(64, "a")}\n${noise(64, "b")}\n-----END CERTIFICATE-----`,
  "test_handles_aVeryLongCamelCaseNameWithSha256InIt",
])("ordinary text stays: %j", (text) => {
  expect(redact(text)).toBe(text);
});

test.each(["pkcs8", "pkcs1"])(
  "any part of a %s private key is found, with or without line numbers",
  (type) => {
    const lines = privateKeyLines(type);
    for (const part of [
      lines.slice(1),
      lines.slice(1, 2),
      lines.slice(1, -1),
      lines.slice(4, 7),
      lines.slice(-3),
    ]) {
      for (const shown of [part, part.map((line, index) => `${index + 2}\t${line}`)]) {
        const redacted = redact(shown.join("\n"));
        expect(part.filter((line) => !line.startsWith("-") && redacted.includes(line.slice(-12)))).toEqual(
          [],
        );
      }
    }
  },
);

const LOGIN = "maple-walrus-tundra";
test.each([
  [".netrc", `machine example.com\n  login me\n  password ${LOGIN}\n`],
  [".pgpass", `# live\ndb:5432:*:me:${LOGIN}\n`],
  [".git-credentials", `https://me:${LOGIN}@example.com\n`],
  ["config.json", JSON.stringify({ auths: { a: { auth: btoa(`me:${LOGIN}`) } } })],
  ["settings.xml", `<server><id>a</id><password>${LOGIN}</password></server>`],
  ["credentials", `[default]\naws_secret_access_key = ${LOGIN}\n`],
  [".vault-token", `${LOGIN}\n`],
  [".zshrc", `export GITHUB_TOKEN="${LOGIN}" # work\n`],
  ["config.fish", `set -gx NPM_TOKEN ${LOGIN}\n`],
  ["database.yml", `production:\n  password: ${LOGIN}\n`],
])("the login in %s is known, also in base64", (name, content) => {
  expect(marked(redactor(secretsIn(name, content))(`${LOGIN} ${btoa(LOGIN)}`))).toMatch(/^§ §=*$/);
});

test("a settings file's references, code and plain settings are no secrets", () => {
  const text = [
    'PASSWORD = os.environ["DB_PASSWORD"]',
    "token: process.env.SERVICE_TOKEN",
    "export NPM_TOKEN=$(pass show npm)",
    'password: <%= ENV["PASSWORD"] %>',
    'credentials: "same-origin"',
    "client-key: /home/me/.kube/client.key",
  ];
  expect(secretsIn("settings.py", text.join("\n"))).toEqual([]);
});

test("the index finds what a plain search finds", () => {
  const word = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength });
  fc.assert(
    fc.property(fc.array(word(6, 9)), word(0, 60), (values, text) => {
      const index = new ValueIndex();
      for (const value of values) index.add(value, "value");
      const longest = [...text].map((_, start) =>
        Math.max(0, ...values.filter((value) => text.startsWith(value, start)).map(({ length }) => length)),
      );
      expect(index.find(text).map(({ start, end }) => [start, end - start])).toEqual(
        [...longest.entries()].filter(([, length]) => length > 0),
      );
    }),
  );
});

test("whatever the mask hides comes back byte for byte", () => {
  const parts = [githubToken(), RANDOM, "token=", 'password: "', '"', "\r\n", " ", "$&", "://a:", "@", "\\n"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts, ...privateKeyLines().slice(0, 3))), (chosen) => {
      const mask = new Mask(new NameCodec([]), [], "salt");
      expect(mask.reveal(mask.hide(chosen.join("")).text)).toBe(chosen.join(""));
    }),
  );
});
