import { readFileSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { tool } from "../../../src/claude/scripted-model.js";
import { bash, CHECK, FIXED, put, scenario, WRONG } from "../../helpers/agents.js";
import { explorer } from "../../helpers/explorer.js";
import { everyByte, githubToken, noise, privateKeyLines } from "../../helpers/secrets.js";
import { writeFiles } from "../../helpers/workspace.js";
import { project } from "../handoff/support.js";

// Nothing but knowing them gives these away.
const [DOTENV, VARIABLE, NETRC] = ["maple-walrus-tundra", "otter-basil-canyon", "heron-velvet-quarry"];
const HOST = "billing-db.corp.internal";
const SUBSCRIPTION = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };

test("with no proxy, a value that direnv exported and a failing check prints is in no prompt, log or receipt", async () => {
  const w = await scenario(
    { developer: [[put("add.js", WRONG)], [put("add.js", FIXED)]] },
    { ".gitignore": ".env\n" },
  );
  w.write({ ".env": `PAYMENT_SECRET=${DOTENV}\nBILLING_HOST=${HOST}\n` });
  writeFiles(w.home, { ".netrc": `machine example.com login me password ${NETRC}\n` });
  const env = { ...SUBSCRIPTION, PAYMENT_SECRET: DOTENV, BILLING_HOST: HOST, SHOWN: `${DOTENV} ${NETRC}` };
  w.write({ ".cst/config.json": { sandbox: { passEnv: ["PAYMENT_SECRET", "BILLING_HOST", "SHOWN"] } } });
  const check =
    'node --test >/dev/null || { echo "Error: $PAYMENT_SECRET at $BILLING_HOST, $SHOWN"; exit 1; }';

  const { json, stderr } = await w.cstJson(["compose", "Fix add", "--check", check], { env });

  expect(json.outcome).toBe("verified");
  expect(w.briefs()[1].prompt).toContain(
    "[redacted value of PAYMENT_SECRET] at [redacted value of BILLING_HOST]",
  );
  const stored = fastGlob.sync(".git/cst/**", { cwd: w.root, dot: true }).map(w.read).join();
  expect(everyByte(w.requests) + JSON.stringify(json) + stderr + stored).not.toMatch(/walrus|velvet/);
  expect(everyByte(w.requests)).not.toContain(HOST);
});

test("with nothing set up, the proxy masks keys and known values, and an edit beside them loses none", async () => {
  const [key, assigned] = [githubToken(), noise(20, "assigned")];
  const pem = privateKeyLines().join("\n");
  const settings = `token = "${key}"\napi_key = ${assigned}\nretries = 1\n${pem}\n`;
  const read = ({ cwd }) => [tool("Read", { file_path: `${cwd}/settings.ini` })];
  const seen = ({ body }) =>
    JSON.parse(JSON.stringify(body.messages).match(/"1\\ttoken = (?:[^"\\]|\\.)*"/)[0]).replace(
      /^\d+\t/gm,
      "",
    );
  const rewrite = (request) => [
    tool("Write", { file_path: `${request.cwd}/settings.ini`, content: seen(request).replace("= 1", "= 2") }),
  ];
  const edit = (request) => {
    const old = /api_key = .*/.exec(seen(request))[0];
    const change = { old_string: old, new_string: `${old}\nregion = eu` };
    return [tool("Edit", { file_path: `${request.cwd}/settings.ini`, ...change })];
  };
  // Here the secret stands without the name that gave it away.
  const use = (request) => bash(`echo ${/api_key = (.*)/.exec(seen(request))[1]}; echo "$DEPLOY_TOKEN"`);
  const w = await scenario(
    { developer: [[read, rewrite, edit, use, put("add.js", FIXED)]] },
    { "settings.ini": settings, ".cst/config.json": { sandbox: { passEnv: ["DEPLOY_TOKEN"] } } },
  );
  // The login comes from a helper, and the gateway from the user's settings.
  writeFiles(w.home, {
    ".claude/settings.json": {
      apiKeyHelper: "echo from-helper",
      env: { ANTHROPIC_BASE_URL: w.env.ANTHROPIC_BASE_URL },
    },
  });
  const env = { DEPLOY_TOKEN: VARIABLE, ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined };

  const { json } = await w.cstJson(["compose", "Fix add", ...CHECK], { env });

  expect(json.outcome).toBe("verified");
  expect(readFileSync(join(json.worktree, "settings.ini"), "utf8")).toBe(
    settings.replace("retries = 1", "region = eu\nretries = 2"),
  );
  expect(w.requests[0].headers["x-api-key"]).toBe("from-helper");
  const sent = everyByte(w.requests);
  expect(
    [key, assigned, VARIABLE, ...pem.split("\n").slice(1, -1)].filter((each) => sent.includes(each)),
  ).toEqual([]);
});

test("handoff debug commits no unignored env file or key, and the agent reads neither", async () => {
  const w = await project({ developer: [[bash("cat .env notes.txt"), put("add.js", FIXED)]] });
  w.stand("ready-for-debug");
  w.write({ ".env": `DB_PASSWORD=${DOTENV}\n`, "notes.txt": githubToken(), "draft.js": `"${DOTENV}";\n` });

  const refused = await w.handoff("debug");
  expect(refused.json.error).toMatchObject({
    code: "secrets-added",
    message: expect.stringContaining("draft.js:1"),
  });

  w.write({ "draft.js": "// Mine\n" });
  const { json, stderr } = await w.cstJson(["handoff", "debug"], { env: SUBSCRIPTION });
  expect(json.outcome).toBe("verified");
  expect(stderr).toContain("your uncommitted .env, notes.txt");
  expect(w.git("diff", "--name-only", "main", json.branch)).toBe("add.js\ndraft.js");
  expect(w.git("log", "-p", "--all") + everyByte(w.requests)).not.toMatch(/walrus|ghp_/);

  expect((await w.handoff("teardown", "--merge")).exitCode).toBe(0);
  expect([w.read("add.js"), w.read(".env")]).toEqual([FIXED, `DB_PASSWORD=${DOTENV}\n`]);
});

test("an env file in Latin-1, a variable and a login file are known to cst verify and to the task", async () => {
  const w = await scenario({}, { ".gitignore": ".env\n" });
  w.write({ ".env": Buffer.from(`# café\nDB_PASSWORD=${DOTENV}\n`, "latin1") });
  writeFiles(w.home, { ".pgpass": `db:5432:*:me:${NETRC}\n` });
  const options = { env: { NPM_TOKEN: VARIABLE } };

  const run = await w.cstJson(["compose", `Try ${DOTENV}, ${VARIABLE} and ${NETRC}`, ...CHECK], options);
  expect(run.json.task).toBe(
    "Try [redacted value of DB_PASSWORD], [redacted value of NPM_TOKEN] and [redacted value of .pgpass]",
  );

  w.write({ "add.js": `${FIXED}// ${DOTENV}\n// ${VARIABLE}\n// ${NETRC}\n` });
  const { exitCode, json } = await w.cstJson(["verify", ...CHECK], options);
  expect([exitCode, json.secrets.map(({ line }) => line)]).toEqual([1, [2, 3, 4]]);
});

test("a report keeps no assigned key, password, headless private key or env value, also outside a repository", async () => {
  const w = explorer();
  const folder = join(w.scratch, "plain");
  writeFiles(folder, { "server/.env": `SMTP_PASSWORD=${DOTENV}\nDB_HOST=${HOST}\n` });
  const pem = privateKeyLines().slice(1, -1);
  const secrets = ["Kd82nXq0Lp93MzA7vB51", "Tr0ub$dor&3x", `k#9(v2!m^${noise(30).toLowerCase()})+q$7z=w&4`];
  const shown = `api_key = ${secrets[0]}\n{"password": "${secrets[1]}"}\nSECRET_KEY = '${secrets[2]}'`;
  w.session("plain", { cwd: folder })
    .prompt("Look around")
    .tool("Bash", { command: "cat settings" }, shown)
    .tool("Read", { file_path: "key.pem", offset: 2 }, pem.map((line, at) => `${at + 2}\t${line}`).join("\n"))
    .reply(`It sends ${DOTENV} to ${HOST}.`)
    .save();

  const { content } = await w.explore("report", "--out", "-");

  expect(content).toContain("api_key = [redacted assigned secret]");
  const pieces = [secrets[0], "Tr0ub", noise(30).toLowerCase(), ...pem, DOTENV, HOST];
  expect(pieces.filter((piece) => content.includes(piece))).toEqual([]);
});

test("an env file that the user leaves in a sandbox stops a resume before it is committed", async () => {
  const w = await scenario();
  const { worktree, branch, commit } = (await w.compose()).json;
  writeFiles(worktree, { ".env": `DB_PASSWORD=${noise(20)}\n` });

  expect((await w.resume(branch.slice("cst/".length))).json).toMatchObject({ code: "secrets-added" });
  expect(w.git("rev-parse", branch)).toBe(commit);

  writeFiles(worktree, { ".gitignore": ".env\n" });
  expect((await w.resume()).json).toMatchObject({ outcome: "verified" });
  expect(w.git("ls-tree", "--name-only", branch, ".env", ".gitignore")).toBe(".gitignore");
});

test("a login from the home folder that the agent uses by its placeholder is not in the audit log", async () => {
  const use = ({ raw }) => bash(`echo ${/Sample: (CST_SECRET_\w+)/.exec(raw)[1]} | wc -c`);
  const w = await scenario({ developer: [[bash("cat ~/notes.txt"), use, put("add.js", FIXED)]] });
  writeFiles(w.home, {
    ".netrc": `machine example.com login me password ${NETRC}\n`,
    "notes.txt": `Sample: ${NETRC}`,
  });
  const { json } = await w.compose();

  const log = w.read(`.git/cst/sandboxes/${json.run}.audit.jsonl`);
  expect(log).toContain("echo [redacted value of .netrc] | wc -c");
});
