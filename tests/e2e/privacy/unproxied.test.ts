import { join } from "node:path";
import { expect, test } from "vitest";
import { tool } from "../../../src/claude/scripted-model.js";
import { bash, CHECK, FIXED, scenario, TASK, write } from "../../helpers/agents.js";
import { failingServer } from "../../helpers/mcp.js";
import { everyByte, githubToken, noise } from "../../helpers/secrets.js";
import { writeFiles } from "../../helpers/workspace.js";

const SUBSCRIPTION = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "dummy" };
const hooks = (...list) => [{ hooks: list.map((hook) => ({ type: "command", ...hook })) }];
const leaked = (secrets, sent) => Object.keys(secrets).filter((name) => sent.includes(secrets[name]));

test("with no proxy, instructions, hooks and notes reach the model without their secrets", async () => {
  const keys = ["personal", "imported", "nested", "rule", "edited", "local"];
  const secrets = {
    ...Object.fromEntries(keys.map((name) => [name, githubToken(name)])),
    ...Object.fromEntries(["variable", "env", "netrc"].map((name) => [name, noise(20, name)])),
  };
  const edit = ({ cwd }) => [
    tool("Edit", { file_path: `${cwd}/lib/a.txt`, old_string: "one", new_string: "two" }),
  ];
  const w = await scenario(
    { developer: [[edit, bash("sleep 1"), bash("cp lib/b.txt lib/a.txt"), ...write("add.js", FIXED)]] },
    {
      ".gitignore": ".env\nCLAUDE.local.md\n",
      ".cst/config.json": { sandbox: { copy: [".env"] } },
      "CLAUDE.md": "Project rule. See @.env and @deploy.yml",
      "deploy.yml": `Imported rule.\n${secrets.imported}`,
      ".claude/rules/text.md": `---\npaths: ["**/*.js"]\n---\nPath rule. ${secrets.rule}`,
      "lib/CLAUDE.md": `Nested rule. ${secrets.nested}`,
      "web/CLAUDE.md": "Unrelated.",
      "lib/a.txt": "one\n",
      "lib/b.txt": `${secrets.edited}\n`,
    },
  );
  w.write({ ".env": `MAIL_PASSWORD=${secrets.env}`, "CLAUDE.local.md": `Local rule. ${secrets.local}` });
  const context = `console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: "In JSON:\\n" + process.env.NPM_TOKEN } }, null, 2))`;
  writeFiles(w.home, {
    ".netrc": `machine files.example login me password ${secrets.netrc}\n`,
    ".claude/CLAUDE.md": `Personal rule. ${secrets.personal} @~/.netrc @style.md`,
    ".claude/style.md": "Style rule.",
    ".claude/settings.json": {
      hooks: {
        SessionStart: hooks({ command: "env | grep NPM_TOKEN" }, { command: "node", args: ["-e", context] }),
        PostToolUse: hooks({ command: 'echo "Lint failed: $NPM_TOKEN" >&2; exit 2' }),
      },
    },
  });
  const env = { ...SUBSCRIPTION, NPM_TOKEN: secrets.variable };
  const { json, stderr } = await w.cstJson(["compose", TASK, ...CHECK], { env });

  expect(leaked(secrets, everyByte(w.requests))).toEqual([]);
  const { raw } = w.requests.findLast(({ reviewing }) => !reviewing);
  for (const kind of ["Project", "Imported", "Path", "Nested", "Local", "Personal", "Style"])
    expect(raw.split(`${kind} rule.`), kind).toHaveLength(2);
  for (const text of [
    "web/CLAUDE.md",
    "NPM_TOKEN=[redacted",
    "In JSON:\\n[redacted",
    "Lint failed: [redacted",
  ])
    expect(raw).toContain(text);
  expect(json.outcome, stderr).toBe("verified");
  expect(leaked(secrets, w.read(join(".git/cst/runs", json.run, "plan.json")))).toEqual([]);
});

test("with no proxy, an MCP server's error is redacted", async () => {
  const key = githubToken();
  const w = await scenario(
    { developer: [[[tool("mcp__db__query", {})], ...write("add.js", FIXED)]] },
    {
      ".cst/config.json": { roles: { developer: { tools: ["mcp__db"], mcpConfig: "servers.json" } } },
      "servers.json": { mcpServers: { db: failingServer(key) } },
    },
  );
  const { json, stderr } = await w.cstJson(["compose", TASK, ...CHECK], { env: SUBSCRIPTION });

  expect(json.outcome, stderr).toBe("verified");
  expect(everyByte(w.requests)).toContain("Refused: [redacted GitHub token]");
  expect(everyByte(w.requests)).not.toContain(key);
});
