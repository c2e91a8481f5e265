import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { withRedactedTools } from "../../src/claude/tool-output.js";
import { sandboxConfigSchema } from "../../src/platform/config/sandbox.js";
import { checkoutCredentialFiles, homeCredentialPaths } from "../../src/privacy/secrets/credential-files.js";
import { loginsIn } from "../../src/privacy/secrets/logins.js";
import { denialHint } from "../../src/sandbox/confine/denial.js";
import { runConfined } from "../../src/sandbox/confine/run.js";
import { refusalFor } from "../../src/sandbox/guard/decide.js";
import { testConfined } from "../helpers/programs.js";
import { noise } from "../helpers/secrets.js";
import { createWorkspace, scratchFolder, writeFiles } from "../helpers/workspace.js";

const TOKEN = noise(24);
const lines = (text) => text.trim().split(/\n\s*/);
const within = (root, paths) => paths.map((path) => relative(root, path)).sort();

function createTree(files = {}) {
  const w = createWorkspace({ ".gitignore": ".npmrc\n.env\nsecrets/\n", "package.json": {}, ...files });
  const tree = join(w.scratch, "tree");
  w.git("worktree", "add", "-q", "--detach", tree);
  for (const name of Object.keys(process.env)) if (/^npm_config_/i.test(name)) vi.stubEnv(name, undefined);
  const run = (command, config = {}) =>
    runConfined(command, { tree, config: sandboxConfigSchema.parse(config) });
  return { ...w, tree, run };
}

test("the home folder's credentials are found where Linux, macOS and variables put them", () => {
  const HOME = scratchFolder();
  const secret = {
    ".npmrc": `\uFEFF//npm.example/:_authToken=${TOKEN}\r\n`,
    ".pgpass": "db:5432:app:me:pw",
    ".zshrc.local": "export DB_PASSWORD='hunter2'",
    ".config/fish/config.fish": "set -gx NPM_TOKEN hunter2",
    ".m2/settings.xml": "<server><password>hunter2</password></server>",
    ".nuget/NuGet/NuGet.Config": '<add key="ClearTextPassword" value="hunter2" />',
    "Library/Application Support/glab-cli/config.yml": "token: x",
    "Library/Application Support/pip/pip.conf": "index-url = https://me:pw@pypi.example/simple",
    "moved/config.json": { auths: { "hub.example": { auth: "bWU6cHc=" } } },
    ".config/fish/conf.d/keys.fish": "set -gx NPM_TOKEN hunter2",
    ".kube/prod.yaml": `users:\n- user:\n    token: ${TOKEN}`,
    ".npmrc.bak": `_authToken=${TOKEN}`,
    ".vault_pass.txt": "correct horse",
    ".claude/history.jsonl": "",
    "clusters/a": "",
    "clusters/b": "",
  };
  writeFiles(HOME, {
    ...secret,
    ".bashrc": 'export NPM_TOKEN="$(pass show npm)"\nexport TOKEN_FILE=~/.t\nalias ll="ls -l"',
    ".yarnrc.yml": 'npmAuthToken: "${NPM_TOKEN}"\nnpmAlwaysAuth: true',
    ".gitconfig": "[credential]\nhelper = store\n[user]\nsigningkey = 3AA5C34371567BD2",
    ".env/pyvenv.cfg": "",
  });
  const env = {
    HOME,
    DOCKER_CONFIG: join(HOME, "moved"),
    KUBECONFIG: `${HOME}/clusters/a:${HOME}/clusters/b`,
    HISTFILE: "/dev/null",
    GNUPGHOME: HOME,
  };
  expect(within(HOME, homeCredentialPaths(env))).toEqual(Object.keys(secret).sort());
});

test("a login file's bare `key` is a login, unless it names a setting", () => {
  const values = (text) => loginsIn("kaggle.json", text).map(({ value }) => value);
  expect(values(`{"username":"me","key":"${TOKEN}"}`)).toContain(TOKEN);
  expect(values('{"key":"defaultRegion"}')).toEqual([]);
});

test("a checkout's credentials are found inside ignored folders, but not among its dependencies", () => {
  const w = createWorkspace({
    ".gitignore": "secrets/\nlocal/\nlib/\nbuild/\nnode_modules\n.npmrc\n*.pem\n",
    "test.key": "",
  });
  const secret = {
    "secrets/prod.env": "A=1",
    "secrets/db": "pw",
    "local/deep/er/settings.json": { password: "hunter2" },
    "local/id_ed25519": "",
    "build/server/.env": "A=1",
    "web/.npmrc": `_authToken=${TOKEN}`,
    ".env.local": "A=1",
  };
  w.write({
    ...secret,
    ".npmrc": "fund=false",
    "ca.pem": "-----BEGIN CERTIFICATE-----",
    "local/.env.example": "A=1",
    "lib/credentials/index.js": "",
    "build/test.key": "",
    "node_modules/a/.env": "A=1",
    "local/node_modules/a/test.key": "",
  });
  expect(within(w.root, checkoutCredentialFiles(w.root))).toEqual(Object.keys(secret).sort());
});

test("so are those of a submodule and of a repository that merely lies inside", () => {
  const w = createWorkspace({ ".gitignore": ".streamlit/\n.env*\n" });
  const library = createWorkspace({ ".gitignore": ".env\n" });
  w.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "api");
  w.git("clone", "-q", library.root, "inner");
  const secret = [".env~", ".streamlit/secrets.toml", "api/.env", "inner/.env"];
  w.write(Object.fromEntries(secret.map((path) => [path, "A=1"])));
  expect(within(w.root, checkoutCredentialFiles(w.root))).toEqual(secret);
});

testConfined("a check cannot read them, until config allows it or the tree links to one", async () => {
  const { run, home, root, tree, write } = createTree();
  writeFiles(home, { ".pgpass": "pg\n", ".ssh/id_rsa": "key\n", ".ssh/known_hosts": "hosts\n" });
  write({ "secrets/prod.env": "prod\n", ".env": "linked\n" });
  symlinkSync(join(root, ".env"), join(tree, ".env"));
  const read = `cat ~/.pgpass ~/.ssh/id_rsa ~/.ssh/known_hosts ${root}/secrets/prod.env .env 2>/dev/null`;

  expect((await run(read)).output).toBe("linked\n");
  const allowRead = ["~/.pgpass", "~/.ssh/known_hosts", "secrets"];
  expect((await run(read, { allowRead })).output).toBe("pg\nhosts\nprod\nlinked\n");
  expect(denialHint((await run("cat ~/.pgpass")).output)).toContain('"allowRead": ["~/.pgpass"]');
});

test("a check loses credential variables but for passEnv, and git's numbered settings keep working", async () => {
  const { run, write } = createTree();
  write({ ".env": `MAIL_PASSWORD=${TOKEN}` });
  const env = {
    ...{ NPM_TOKEN: "a", MAILER: TOKEN, DB_PASSWORD: "passed", GIT_CONFIG_COUNT: "2" },
    ...{ GIT_CONFIG_KEY_0: "http.extraheader", GIT_CONFIG_VALUE_0: `Authorization: Basic ${noise(30)}` },
    ...{ GIT_CONFIG_KEY_1: "user.name", GIT_CONFIG_VALUE_1: "Kept" },
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const command = "echo $NPM_TOKEN $MAILER $DB_PASSWORD; git config http.extraheader; git config user.name";
  expect((await run(command, { passEnv: ["DB_PASSWORD"] })).output).toBe("passed\nKept\n");
});

test.each(["~/.npmrc", "a variable that it names", "an ignored .npmrc", "npm's own variable"])(
  "npm keeps a login from %s",
  async (place) => {
    const registry = createServer(({ headers }, response) => {
      response.statusCode = headers.authorization === `Bearer ${TOKEN}` ? 200 : 401;
      response.end(
        JSON.stringify({
          name: "lib",
          "dist-tags": { latest: "1.2.3" },
          versions: { "1.2.3": { name: "lib", version: "1.2.3" } },
        }),
      );
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void registry.close());
    await once(registry, "listening");
    const host = `//127.0.0.1:${Object(registry.address()).port}/`;
    const npmrc = (token) => ({
      ".npmrc": `registry=http:${host}\n${token && `${host}:_authToken=${token}`}\n`,
    });
    const { run, home, write, root } = createTree();
    vi.stubEnv("NPM_TOKEN", TOKEN);
    if (place === "~/.npmrc") writeFiles(home, npmrc(TOKEN));
    if (place === "a variable that it names") writeFiles(home, npmrc("${NPM_TOKEN}"));
    if (place === "an ignored .npmrc") write(npmrc(TOKEN));
    if (place === "npm's own variable") {
      writeFiles(home, npmrc(""));
      vi.stubEnv(`npm_config_${host}:_authToken`, TOKEN);
    }

    expect((await run("npm view lib version --no-update-notifier --fetch-retries=0")).output).toBe("1.2.3\n");
    expect((await execa("grep", ["-rl", TOKEN, join(root, ".git")], { reject: false })).stdout).toBe("");
  },
);

test("without an OS sandbox the guard refuses every plain way to a withheld file, and little else", async () => {
  const { tree, home, scratch } = createTree({ "src/a.js": "" });
  writeFiles(home, { ".kube/config": "", ".npmrc": "", "notes.txt": "" });
  writeFiles(tree, { ".env": "" });
  symlinkSync(home, join(tree, "src/home"));
  vi.stubEnv("KUBECONFIG", join(home, ".kube/config"));
  const policy = {
    ...{ version: 1, tree, access: "write", offLimits: [], writable: [], temporary: [scratch], protect: [] },
    denyRead: [join(home, ".kube"), join(home, ".npmrc"), join(tree, ".env")],
    noOsSandbox: true,
  };
  const refusal = (command) => refusalFor(policy, { cwd: tree, tool_name: "Bash", tool_input: { command } });
  for (const command of lines(`
    cat "\${HOME}"/.npmrc
    cat $KUBECONFIG
    cd ~ && tail .np*
    cat ~/.k?be/*
    cat src/*/.[m-o]pmrc
    cat ~/.{bashrc,npmrc}
    wc -c < .e*
    cd ~; for f in notes.txt .npmrc; do echo $f: $(head $f); done
    for f in .e*; do cat "$f"; done
    grep -rn x ~
    grep -R x
    grep -e x -r --include='.*' .
    rg x ~
    rg -uu x
    diff --from-file=.env src/a.js
    cp -r ~ $TMPDIR/copy
    tar cf - . | cat
    find ~ -type f -exec cat {} +
    git diff --no-index src ~
    sh -c 'cat ~/.kube/../.npmrc'
    cat /proc/1/environ
    cat /proc/*/environ`))
    expect((await refusal(command)) ?? "", command).toMatch(/withheld|credentials/);
  for (const command of lines(`
    cat * ~/*.txt
    ls -a ~/.* .
    for f in src/*.js ~/*.txt; do cat "$f"; done
    for f in .e*; do echo "$f"; done
    grep -rn x src
    grep '.*' src/a.js
    grep -r x --include='*.js' .
    grep -r --exclude=.env x .
    rg x
    git grep x
    find . -name '*.js' -exec wc -l {} +
    cp -r src/a.js .
    mv src/a.js .`))
    expect(await refusal(command), command).toBeUndefined();
});

test("a command's output is redacted however it arrives, and is withheld once cst is gone", async () => {
  const redact = (text) => text.replaceAll(TOKEN, "[redacted]");
  const folder = scratchFolder();
  const shell = (env, command, marker = ": cst-agent-command\n") =>
    execa(env.CLAUDE_CODE_SHELL_PREFIX, [marker + command], {
      env: { ...env, SHELL: "bash" },
      reject: false,
      all: true,
    });
  const env = await withRedactedTools({}, redact, async ({ env }) => {
    const [head, tail] = [TOKEN.slice(0, 9), TOKEN.slice(9)];
    expect(await shell(env, `printf 'é ${head}'; sleep 0.5; printf ${tail} >&2; exec false`)).toMatchObject({
      exitCode: 1,
      all: "é [redacted]",
    });
    const { stdout } = await shell(env, `yes ${TOKEN} | head -n 100000; printf '\\0'`);
    expect(stdout === `${"[redacted]\n".repeat(100_000)}\0`).toBe(true);
    expect((await shell(env, `{ sleep 0.3; echo late; echo alive > ${folder}/server; } & echo up`)).all).toBe(
      "up",
    );
    await vi.waitFor(() => expect(readFileSync(join(folder, "server"), "utf8")).toBe("alive\n"), 20_000);
    return env;
  });
  const { all, exitCode } = await shell(env, `echo ${TOKEN}`);
  expect([exitCode, all]).toEqual([1, expect.stringMatching(/^The output is withheld/)]);
});

test("a hook keeps its input, its exit code and a tool input that it rewrites, and the rest is redacted", async () => {
  const redact = (text) => text.replaceAll(TOKEN, "[redacted]");
  await withRedactedTools({}, redact, async ({ env }) => {
    const hook = (command, input = "") =>
      execa(env.CLAUDE_CODE_SHELL_PREFIX, [command], {
        env: { ...env, NODE_OPTIONS: "--no-warnings" },
        input,
        reject: false,
      });
    expect(await hook(`cat; echo $NODE_OPTIONS ${TOKEN} >&2; exit 2`, `a\n${TOKEN}`)).toMatchObject({
      exitCode: 2,
      stdout: "a\n[redacted]",
      stderr: "--no-warnings [redacted]",
    });
    const reply = { reason: TOKEN, updatedInput: { content: TOKEN } };
    const { stdout } = await hook("cat", JSON.stringify(reply, null, 2));
    expect(JSON.parse(stdout)).toEqual({ ...reply, reason: "[redacted]" });
    expect((await hook(`yes ${TOKEN} | head -n 100000`)).stdout.split("[redacted]")).toHaveLength(100_001);
    // What it leaves running does not hold it up.
    const left = await hook("tail -f /dev/null & echo $!");
    process.kill(Number(left.stdout));
  });
});
