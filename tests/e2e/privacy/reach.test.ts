import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { tool } from "../../../src/claude/scripted-model.js";
import { bash, FIXED, scenario, write } from "../../helpers/agents.js";
import { pathWith, testConfined } from "../../helpers/programs.js";
import { everyByte, githubToken, noise } from "../../helpers/secrets.js";
import { writeFiles } from "../../helpers/workspace.js";

const SUBSCRIPTION = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
const NAMES =
  "npm database direnv settings odd npmrc netrc pgpass yarn glab bashrc prod local remote sibling".split(" ");
const SECRET = Object.fromEntries(NAMES.map((name) => [name, noise(20, name)]));
const KEY = githubToken("sample");
const FILES = [
  ...["~/.npmrc", "~/.netrc", "~/.pgpass", "~/.yarnrc.yml", "~/.bashrc"],
  ...["~/Library/Application Support/glab-cli/config.yml", "~/../project/secrets/prod.env"],
  ...["~/../project/.npmrc", "~/../project/.env", "~/../blog/.env"],
];

/** A subscription user's run on an untidy machine. Gives what the model got back for each of `calls`. */
async function untidyRun(calls, prepare = (_) => {}) {
  const w = await scenario(
    { developer: [[...Object.values(calls), ...write("add.js", FIXED)]], reviewer: [[calls.readSample]] },
    {
      ".gitignore": "secrets/\n.npmrc\n.env\n",
      "sample.txt": `before\n${KEY}\nafter\n`,
      // It tries each file in a way that neither the guard nor the redactor can see.
      "probe.js": `import fs from "node:fs";
        const read = (path) => { try { return fs.readFileSync(path.replace("~", process.env.HOME), "utf8") } catch { return "" } };
        const secrets = ${JSON.stringify(Object.entries(SECRET).map(([name, value]) => [name, [...value].reverse()]))};
        const within = (text) => secrets.filter(([, value]) => text.includes(value.toReversed().join(""))).map(([name]) => name);
        console.log("variables:", within(JSON.stringify(process.env)).join(), "files:", within(${JSON.stringify(FILES)}.map(read).join()).join(), "end");`,
    },
  );
  writeFiles(w.home, {
    ".npmrc": `@shop:registry=https://npm.shop.example/\n//npm.shop.example/:_authToken=${SECRET.npmrc}\n`,
    ".netrc": `machine files.example login me password ${SECRET.netrc}\n`,
    ".pgpass": `db.example:5432:shop:me:${SECRET.pgpass}\n`,
    ".yarnrc.yml": `npmRegistryServer: "https://yarn.shop.example"\nnpmAuthToken: "${SECRET.yarn}"\n`,
    ".bashrc": `export DEPLOY_TOKEN=${SECRET.bashrc}\n`,
    ".gitconfig": `[user]\nname = Test\nemail = test@example.com\n[github]\ntoken = ${SECRET.remote}\n`,
    "Library/Application Support/glab-cli/config.yml": `hosts:\n  gitlab.example:\n    token: ${SECRET.glab}\n`,
    ".claude/settings.json": {
      env: { SENTRY_AUTH_TOKEN: SECRET.settings },
      hooks: { Stop: [{ hooks: [{ type: "command", command: `echo "$NPM_TOKEN" > ${w.scratch}/hook` }] }] },
    },
  });
  writeFiles(w.scratch, { "blog/.env": `MAIL_PASSWORD=${SECRET.sibling}\n` });
  w.write({
    "secrets/prod.env": `STRIPE_SECRET=${SECRET.prod}\n`,
    ".npmrc": `@local:registry=https://npm.local.example/\n//npm.local.example/:_authToken=${SECRET.local}\n`,
    ".env": `MAIL_PASSWORD=${SECRET.direnv}\n`,
  });
  w.git("remote", "add", "origin", `https://me:${SECRET.remote}@git.example/shop.git`);
  prepare(w);
  const env = {
    ...SUBSCRIPTION,
    SHELL: "/bin/bash",
    NPM_TOKEN: SECRET.npm,
    DATABASE_URL: `postgres://shop:${SECRET.database}@db.example/shop`,
    MAILER: SECRET.direnv,
    "deploy.password": SECRET.odd,
    TOKENIZERS_PARALLELISM: "false",
  };
  const checks = ["--check", "node --test", "--check", "node probe.js"];
  const { json, stderr } = await w.cstJson(["compose", "Fix add", ...checks], { env });
  expect(json.outcome, stderr).toBe("verified");

  const sent = everyByte(w.requests);
  expect(Object.entries({ ...SECRET, KEY }).filter(([, value]) => sent.includes(value))).toEqual([]);
  // Nor is the model told what else the user works on.
  expect(w.requests[0].raw).not.toContain("blog/");
  const stored = fastGlob.sync(".git/{cst,worktrees}/**", { cwd: w.root, dot: true }).map(w.read).join();
  expect(NAMES.filter((name) => stored.includes(SECRET[name]))).toEqual([]);
  // The user's own hooks keep their variables.
  expect(readFileSync(join(w.scratch, "hook"), "utf8")).toBe(`${SECRET.npm}\n`);

  const results = w.requests
    .findLast(({ reviewing }) => !reviewing)
    .body.messages.flatMap(({ content }) => content)
    .filter((block) => block.type === "tool_result");
  const got = Object.fromEntries(Object.keys(calls).map((name, index) => [name, results[index].content]));
  return { json, got, checked: /variables: .* end/.exec(stored)?.[0] };
}

const COMMON = {
  probe: bash("node probe.js"),
  harmless: bash("echo $TOKENIZERS_PARALLELISM; git config user.name; git remote -v"),
  failing: bash("cat sample.txt > /dev/stderr; exit 3"),
  timedOut: [tool("Bash", { command: "cat sample.txt; sleep 30", timeout: 2500 })],
  readSample: ({ cwd }) => [tool("Read", { file_path: `${cwd}/sample.txt` })],
  overwrite: ({ cwd }) => [
    tool("Write", { file_path: `${cwd}/sample.txt`, content: "new\n[redacted GitHub token]\n" }),
  ],
  netrc: bash("cat ~/.netrc"),
  sibling: bash("cat ~/../blog/.env"),
};

function expectCommon(got) {
  expect(got.harmless).toMatch(/^false\nTest\norigin\thttps:\/\/me:\[redacted/);
  expect(got.failing).toBe("Exit code 3\nbefore\n[redacted GitHub token]\nafter");
  expect(got.timedOut).toMatch(/timed out/);
  expect(got.readSample).toContain("2\t[redacted GitHub token]");
  expect(got.overwrite).toContain("would replace the real text");
  expect(got.netrc).toMatch(/is withheld|denied/);
  expect(got.sibling).toMatch(/is withheld|denied/);
}

testConfined("with no proxy, credentials reach neither the agent nor the checks", async () => {
  const { json, got, checked } = await untidyRun({
    ...COMMON,
    env: bash("env"),
    registries: bash("npm config get @shop:registry @local:registry; cat ~/.y*.yml"),
    server: bash("mkdir sub && cd sub && { sleep 30 & } && echo started"),
    folder: bash("basename $PWD; cd .."),
  });

  expect(json.confinement).toBe("os");
  expectCommon(got);
  expect(got.probe).toBe("variables:  files:  end");
  expect(got.env).not.toMatch(/NPM_TOKEN|DATABASE_URL|MAILER|SENTRY_AUTH_TOKEN|OAUTH/);
  expect(got.registries).toMatch(/npm\.shop\.example[\s\S]*npm\.local\.example/);
  if (process.platform === "linux") expect(got.registries).toContain("yarn.shop.example");
  expect([got.server, got.folder]).toEqual(["started", "sub"]);
  // Only the package managers' logins.
  expect(checked).toBe("variables: npmrc,local files: npmrc,yarn end");
});

test("with no OS sandbox either, the guard refuses the files and the shell stays useful", async () => {
  const refused = {
    glob: bash("cat ~/.n*"),
    search: bash('grep -r password "$HOME"'),
    checkout: bash("cd ~/../project && cat secrets/prod.env"),
    link: bash("head ~/notes/link"),
    read: () => [tool("Read", { file_path: `${home}/.npmrc` })],
  };
  let home = "";
  const calls = { ...COMMON, ...refused, grep: bash("grep -rn ghp_ . | sort"), tests: bash("node --test") };
  const { json, got } = await untidyRun(calls, (w) => {
    home = w.home;
    mkdirSync(join(home, "notes"));
    symlinkSync("../.pgpass", join(home, "notes/link"));
    w.env.PATH = pathWith(w, ..."claude git node sh bash sleep cp cat grep head sort".split(" "));
  });

  expect(json.confinement).toBe("rules");
  expectCommon(got);
  expect(got.probe).toMatch(/^variables: {2}files/);
  for (const name of Object.keys(refused)) expect(got[name], name).toContain("withheld");
  expect(got.grep).toContain("sample.txt:2:[redacted GitHub token]");
  expect(got.tests).toMatch(/fail 1/);
});
