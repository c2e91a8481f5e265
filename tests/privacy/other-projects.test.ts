import { readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { sandboxConfigSchema } from "../../src/platform/config/sandbox.js";
import { findRepository } from "../../src/platform/find-root.js";
import { beginningsByFile, learnOtherProjects } from "../../src/privacy/secrets/known.js";
import { otherProjectsCredentialFiles } from "../../src/privacy/secrets/other-projects.js";
import { redactSecrets } from "../../src/privacy/secrets/redact.js";
import { runConfined } from "../../src/sandbox/confine/run.js";
import { record } from "../../src/sandbox/guard/decide.js";
import { testConfined } from "../helpers/programs.js";
import { noise } from "../helpers/secrets.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

const TOKEN = noise(24);

/** Makes a repository at `folder` in the workspace's scratch folder, with `tracked` in its index. */
function addProject(w, folder, tracked) {
  writeFiles(join(w.scratch, folder), tracked);
  w.git("-C", join(w.scratch, folder), "init", "-q");
  w.git("-C", join(w.scratch, folder), "add", ".");
}

test("other projects' credential files are found, and nothing that a build or a toolchain needs", () => {
  const w = createWorkspace(undefined, { folder: "work/shop" });
  w.git("worktree", "add", "-q", "--detach", join(w.scratch, "elsewhere/hotfix"));
  addProject(w, "work/lib", { ".env": "MODE=test", "test/server.key": TOKEN });
  addProject(w, "home/code/client/blog", { "package.json": {} });
  // Dotfiles.
  w.git("-C", w.home, "init", "-q");
  const secret = {
    "elsewhere/hotfix/.env": "A=1",
    "work/.env": "A=1",
    "work/lib/.env.local": "A=1",
    "work/lib/config/database.yml": `password: ${TOKEN}`,
    "home/code/client/blog/apps/web/.npmrc": `_authToken=${TOKEN}`,
    "home/code/client/blog/secrets/db": TOKEN,
    "home/no-git/server/.env.production": "A=1",
    "home/backup/client_secret.json": { client_secret: TOKEN },
    "home/.cst/worktrees/blog-123456/one/.env": "A=1",
  };
  writeFiles(w.scratch, {
    ...secret,
    "work/shop/.env": "A=1",
    "work/lib/.env.example": "A=1",
    "work/lib/tsconfig.local.json": {},
    "work/lib/lib/credentials.js": `export const password = "${TOKEN}";`,
    "work/lib/node_modules/a/.env": "A=1",
    "home/sdk/go/go.env": "GOTOOLCHAIN=auto",
    "home/go/pkg/mod/a/.env": "A=1",
    "home/maven/conf/settings.xml": "<server><password>repopwd</password></server>",
    "home/.cargo/env": "export PATH=~/.cargo/bin:$PATH",
  });

  const found = otherProjectsCredentialFiles(findRepository(w.root));
  expect(found.map((path) => relative(w.scratch, path)).sort()).toEqual(Object.keys(secret).sort());
});

test("their values are redacted, also by the guard, but a plain word only after its name", async () => {
  const w = createWorkspace();
  writeFiles(w.home, { "blog/.env": `MAIL_PASSWORD=${TOKEN}\nDB_PASSWORD=inventory\nHOST=blog.internal` });
  learnOtherProjects(w.root);
  const command = `login ${TOKEN} inventory blog.internal`;
  const safe = "login [redacted value of MAIL_PASSWORD] inventory blog.internal";
  expect(redactSecrets(command)).toBe(safe);
  expect(redactSecrets("DB_PASSWORD=inventory")).not.toContain("inventory");

  const policy = { auditLog: join(w.scratch, "audit"), otherSecretFiles: beginningsByFile() };
  await record(policy, { session_id: "1", tool_name: "Bash", tool_input: { command } }, undefined);
  expect(JSON.parse(readFileSync(policy.auditLog, "utf8")).subject).toBe(safe);
});

testConfined("a check cannot read them, unless config allows it or the tree links to one", async () => {
  const w = createWorkspace({ ".gitignore": ".env\n" });
  const tree = join(w.scratch, "tree");
  w.git("worktree", "add", "-q", "--detach", tree);
  writeFiles(w.home, { "lib/.env": "hidden\n", "lib/index.js": "code\n", "shared/.env": "linked\n" });
  symlinkSync(join(w.home, "shared/.env"), join(tree, ".env"));
  const read = async (config) => {
    const command = "cat ~/lib/.env ~/lib/index.js .env 2>/dev/null";
    return (await runConfined(command, { tree, config: sandboxConfigSchema.parse(config) })).output;
  };

  expect(await read({})).toBe("code\nlinked\n");
  expect(await read({ allowRead: ["~/lib"] })).toBe("hidden\ncode\nlinked\n");
});

test("what an agent or a test made up in one of cst's own trees is hidden, and does not become a known secret", () => {
  const w = createWorkspace();
  const madeUp = noise(24, "made up");
  const env = `API_TOKEN=${madeUp}`;
  writeFiles(w.home, { ".cst/worktrees/shop/one/.env": env, "cst-checks/shop/one/.env": env });

  expect(learnOtherProjects(w.root)).toHaveLength(2);
  expect(redactSecrets(madeUp)).toBe(madeUp);
});
