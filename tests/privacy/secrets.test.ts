import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/platform/config/load.js";
import { openRepository } from "../../src/platform/repository.js";
import { addedSecrets } from "../../src/privacy/secrets/added.js";
import { readSecretFiles } from "../../src/privacy/secrets/env-files.js";
import { knownSecrets, learnFolder } from "../../src/privacy/secrets/known.js";
import { redactor } from "../../src/privacy/secrets/replace.js";
import { writeSkill } from "../../src/skills/write.js";
import { sandboxProject } from "../helpers/sandboxes.js";
import { githubToken, noise } from "../helpers/secrets.js";
import { createWorkspace, scratchFolder, writeFiles } from "../helpers/workspace.js";

const KEY = githubToken();
const VALUE = noise(18, "value");

function filesWith(name, content) {
  const folder = scratchFolder();
  writeFiles(folder, { [name]: content });
  return readSecretFiles([join(folder, name)]);
}

test.each([
  [".env", `\ufeffexport A = '${VALUE}' # live\r\n`],
  [".env.local", `# OLD=${VALUE}\n`],
  [".env", `A="first line of it\n${VALUE}"\n`],
  ["prod.env", `URL=postgres://app:${VALUE}@db/app\n`],
  [".env~", `A=${VALUE}\n`],
  [".env copy", `A=${VALUE}\n`],
  [".envrc", `export A=${VALUE}\n`],
  [".npmrc", `//example.com/:_authToken=${VALUE}\n`],
  ["secrets.json", `{"password": "${VALUE}"}`],
])("the value in %s holding %j is replaced wherever it stands", (name, content) => {
  expect(redactor(filesWith(name, content).secrets)(`got ${VALUE}.`)).toMatch(
    /^got \[redacted value of \w+\]\.$/,
  );
});

test("a value of 100 KB is replaced to its last character", () => {
  const store = Array.from({ length: 1001 }, (_, seed) => noise(100, String(seed))).join("");
  const redacted = redactor(filesWith(".env", `STORE=${store}\n`).secrets)(store);
  expect(redacted.replaceAll("[redacted value of STORE]", "")).toHaveLength(0);
});

test("ordinary values stay, except behind a secret's name", () => {
  const redact = redactor(
    filesWith(".env", "PORT=3000\nNODE_ENV=production\nDB_PASSWORD=postgres\n").secrets,
  );
  expect(redact("postgres in production on 3000")).toBe("postgres in production on 3000");
  expect(redact("DB_PASSWORD=postgres")).toBe("DB_PASSWORD=[redacted value of DB_PASSWORD]");
});

test("an env file that is not UTF-8 is one to withhold, and a sample is not one at all", () => {
  expect(filesWith(".env", Buffer.from(`\ufeffA=${VALUE}`, "utf16le")).opaque).toHaveLength(1);
  expect(filesWith(".env.example", `A=${VALUE}`).files).toEqual([]);
});

async function addedBy(commits, files = {}) {
  const w = createWorkspace({ ".gitignore": "/.env\n", ...files });
  const base = w.git("rev-parse", "HEAD");
  w.write({ ".env": `SESSION_SECRET=${VALUE}\n` });
  const made = commits.map((changes) => w.commit(changes));
  const repository = await openRepository(w.root);
  return {
    made,
    found: await addedSecrets({ repository, base, commit: made.at(-1), config: loadConfig(w.root) }),
  };
}

test("keys, the user's own credentials and env files are found, also where git would hide them", async () => {
  const pem = `-----BEGIN PRIVATE KEY-----\n${noise(64, "a")}\n${noise(64, "b")}\n-----END PRIVATE KEY-----\n`;
  const { found } = await addedBy(
    [
      {
        "a é.js": `++ b/other\r\n\r\nkey("${KEY}")\r\n`,
        "b.js": `const session = "${VALUE}";\n`,
        "c.pem": pem,
        "d/.env.local": "PORT=80\nHOST=billing.corp.internal\n",
        "e.env": `A=1\nAPI_TOKEN=${noise(12)}\nHOST=other.corp.internal\n`,
      },
    ],
    { ".gitattributes": "*.js -diff\n", "e.env": "A=1\n" },
  );
  expect(found).toEqual([
    { file: "a é.js", line: 3, kind: "GitHub token" },
    { file: "b.js", line: 1, kind: "value of SESSION_SECRET" },
    { file: "c.pem", line: 2, kind: "private key" },
    { file: "d/.env.local", line: 2, kind: "value of HOST" },
    { file: "e.env", line: 2, kind: "value of API_TOKEN" },
  ]);
});

test("samples, placeholders, allowed paths and a key that only moved stop nothing", async () => {
  const { found } = await addedBy(
    [
      {
        "old.js": null,
        "moved.js": `// Another file\nuse("${KEY}");\n`,
        ".env.example": "DB_HOST=billing.corp.internal\n",
        ".env.test": "NODE_ENV=test\nPORT=3000\nAPI_KEY=your-key-here\nEMPTY=\n",
        "Env.java": 'String name = "production-like";\n',
        "test.js": `"ghp_${"x".repeat(36)}"; "postgres://app:${noise(12)}@localhost/app"\n`,
        "fixtures/key.txt": githubToken("fixture"),
        "image.png": Buffer.from([0, 1, 2, 255]),
      },
    ],
    { "old.js": `key = "${KEY}"\n`, ".cst/config.json": { privacy: { allowSecrets: ["fixtures/"] } } },
  );
  expect(found).toEqual([]);
});

test("a stock password or a made-up one stops nothing, though the user's own files hold it too", async () => {
  const stock = ["password123", "minioadmin", "mysecretpassword", "12345678", "test-secret"];
  const ownEnv = stock.map((value, index) => `DB${index}_PASSWORD=${value}\n`).join("");
  const { found } = await addedBy([
    {
      ".env": ownEnv,
      "login.test.js": JSON.stringify(stock),
      ".env.test": "DATABASE_URL=postgres://app:app@localhost:5432/test\nJWT_SECRET=not-a-real-secret\n",
      ".env.production": "VITE_API_URL=https://api.shop.com\n",
      "test/fixtures/basic.env": "GREETING=hello-world\n",
    },
  ]);
  expect(found).toEqual([]);
});

test("a .env is nobody's to commit, even with a stock password", async () => {
  const { found } = await addedBy([{ "web/.env": "DB_PASSWORD=password123\n" }]);
  expect(found).toEqual([{ file: "web/.env", line: 1, kind: "value of DB_PASSWORD" }]);
});

test("a login that the user has filled into a tracked file is known", () => {
  const [mailer, database, committed] = ["mailer", "database", "committed"].map((seed) => noise(24, seed));
  const w = createWorkspace({ ".env": `APP=${committed}\n`, "database.yml": "password:\n" });
  w.git("update-index", "--skip-worktree", "database.yml");
  w.write({ ".env": `APP=${committed}\nMAILER=${mailer}\n`, "database.yml": `password: ${database}\n` });
  learnFolder(w.root);
  expect(redactor(knownSecrets())(`${mailer} ${database} ${committed}`)).toBe(
    `[redacted value of MAILER] [redacted value of password] ${committed}`,
  );
});

test("a key that was removed again is found in the commit that added it", async () => {
  const { found, made } = await addedBy([{ "b.js": "b" }, { "a.js": KEY }, { "a.js": "clean" }]);
  expect(found).toEqual([{ file: "a.js", line: 1, kind: "GitHub token", onlyIn: made[1] }]);
});

test("a skill is saved without its keys", () => {
  const w = createWorkspace();
  const { id } = writeSkill({
    root: w.root,
    scope: "repository",
    title: `Use ${KEY}`,
    body: `It is ${KEY}.`,
  });
  expect(w.read(`.cst/skills/${id}.md`)).toBe(
    "# Use [redacted GitHub token]\n\nIt is [redacted GitHub token].\n",
  );
});

test("merge --commit refuses before it commits an env file or a key", async () => {
  const sandbox = await (await sandboxProject()).add("login", { "a.txt": "two\n" });
  sandbox.write({ ".env": `SESSION_SECRET=${VALUE}\n`, "b.txt": KEY });

  await expect(sandbox.merge({ uncommitted: "commit" })).rejects.toMatchObject({
    code: "secrets-added",
    message: expect.stringMatching(/\.env:1 .*b\.txt:1/),
  });
  expect(sandbox.git("rev-parse", "HEAD")).toBe(sandbox.tip);
});
