import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { confirmSettings } from "../../src/claude/settings/confirm.js";
import { serversOfLeftOut } from "../../src/claude/settings/extensions.js";
import { inheritSettings } from "../../src/claude/settings/inherit.js";
import { managedWidening } from "../../src/claude/settings/managed.js";
import { splitWidening } from "../../src/claude/settings/widening.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

const allow = (rule) => ({ permissions: { allow: [rule] } });
const widens = (settings, source = "user") => splitWidening(settings, source).widening.length > 0;
const reportOf = (sources, effective = {}) => ({ sources, effective, errors: [], hooks: { policy: {} } });

const WIDENING = [
  { permissions: { additionalDirectories: ["../docs"] } },
  ...["Edit(//home/**)", "Write(~/notes/**)", "Edit(../**)", "Edit(src/../../x)"].map(allow),
  ...["allowWrite", "allowRead", "allow"].map((key) => ({ sandbox: { filesystem: { [key]: ["~"] } } })),
  { sandbox: { filesystem: { disabled: true } } },
  { sandbox: { excludedCommands: ["docker"] } },
  { sandbox: { enableWeakerNestedSandbox: true } },
  { sandbox: { allowNestedUserNamespaces: true } },
  { sandbox: { limits: "network" } },
  { sandbox: { network: { allowedDomains: ["*"] } } },
  { sandbox: { network: { httpProxyPort: 8080 } } },
  { sandbox: { aKeyOfALaterVersion: true } },
];

const HARMLESS = [
  { model: "opus", env: { A: "1" }, hooks: { Stop: [] } },
  ...["Edit", "Bash(npm test:*)", "Edit(src/**)", "Read(~/**)", "WebFetch"].map(allow),
  {
    permissions: { deny: ["Edit(//etc/**)"], ask: ["Bash"], defaultMode: "plan", additionalDirectories: [] },
  },
  { sandbox: { enabled: true, allowUnsandboxedCommands: false, autoAllowBashIfSandboxed: true } },
  {
    sandbox: {
      filesystem: { denyRead: ["~/.aws"], disabled: false },
      network: { deniedDomains: ["a.test"] },
    },
  },
];

test.each(["user", "project", "local", "managed"])(
  "what widens is told from what does not in %s settings",
  (source) => {
    expect(WIDENING.filter((settings) => !widens(settings, source))).toEqual([]);
    expect(HARMLESS.filter((settings) => widens(settings, source))).toEqual([]);
  },
);

test("some settings widen only in the sources where Claude Code heeds them", () => {
  const where = (settings) => ["user", "project", "managed"].filter((source) => widens(settings, source));
  expect(where(allow("WebFetch(domain:example.com)"))).toEqual(["user", "managed"]);
  expect(where(allow("Edit(/src/**)"))).toEqual(["user", "managed"]);
  expect(where({ sandbox: { enabled: false } })).toEqual(["managed"]);
  expect(where({ sandbox: { allowUnsandboxedCommands: true } })).toEqual(["managed"]);
});

test("what is passed on never widens, whatever a file holds", () => {
  const keys = fc.constantFrom("filesystem", "network", "allowWrite", "denyRead", "enabled", "other");
  const section = fc.dictionary(
    keys,
    fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 }))),
  );
  const rules = fc.array(fc.string().map((path) => `Edit(${path})`));
  fc.assert(
    fc.property(section, rules, (sandbox, rules) => {
      const { rest } = splitWidening({ sandbox, permissions: { allow: rules, deny: rules } }, "user");
      expect(widens(rest)).toBe(false);
      expect(rest.permissions.deny).toEqual(rules);
    }),
    { seed: 1 },
  );
});

test("settings that are passed on keep their paths and their rank, and a login stays out of the file", () => {
  const { root, home, scratch } = createWorkspace();
  const user = {
    model: "opus",
    effortLevel: "low",
    env: { ANTHROPIC_AUTH_TOKEN: "dummy", CLAUDE_CODE_SAFE_MODE: "1", BOTH: "user" },
    permissions: {
      additionalDirectories: ["~"],
      deny: ["Read(/notes/**)", "Read(//etc/**)", "Read(./.env)"],
    },
    sandbox: {
      filesystem: { denyRead: ["./history", "~/.aws"], deny: [{ path: "plans", access: "write" }] },
    },
  };
  const project = { model: "haiku", env: { BOTH: "project" } };
  const tree = join(scratch, "tree");
  writeFiles(root, { ".claude/settings.json": project });
  writeFiles(tree, { ".claude/settings.json": `\uFEFF${JSON.stringify(project)}\r\n` });
  const inherited = inheritSettings(
    reportOf({ user, project }),
    { root, commonDir: join(root, ".git") },
    tree,
  );

  expect(inherited.sources).toEqual(["project", "local"]);
  expect(inherited.env).toEqual({ ANTHROPIC_AUTH_TOKEN: "dummy" });
  expect(inherited.settings).toEqual({
    effortLevel: "low",
    env: {},
    permissions: { deny: [`Read(/${home}/.claude/notes/**)`, "Read(//etc/**)", "Read(./.env)"] },
    sandbox: {
      filesystem: {
        denyRead: [`${home}/.claude/history`, "~/.aws"],
        deny: [{ path: `${home}/.claude/plans`, access: "write" }],
      },
    },
  });
});

test("an administrator's extra hosts are named, and their variables can open the sandbox", () => {
  const managed = {
    env: { CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "1", CLAUDE_CODE_SHELL_PREFIX: "" },
    sandbox: { network: { allowedDomains: ["a.test"] } },
  };
  expect(managedWidening(reportOf({ managed }))).toEqual({
    sandbox: [expect.stringContaining("env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB in")],
    network: [expect.stringContaining("sandbox.network.allowedDomains in")],
  });
});

test("a call is refused when its process reports another proxy or a wider sandbox than cst set", () => {
  const flag = { env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }, sandbox: { enabled: true } };
  const confirm = (sources, effective = flag) =>
    confirmSettings(reportOf({ flag, ...sources }, effective), flag);

  expect(() => confirm({ user: HARMLESS[0] })).not.toThrow();
  expect(() => confirm({}, { env: { ANTHROPIC_BASE_URL: "https://a.test" } })).toThrow(
    "env.ANTHROPIC_BASE_URL",
  );
  expect(() => confirm({ local: WIDENING[0] })).toThrow("permissions.additionalDirectories in the local");
  expect(() => confirm({ managed: { sandbox: { enabled: false } } })).toThrow("sandbox.enabled");
});

test("a scope that is not loaded still gives the MCP servers that the user has switched on", () => {
  const { root, home } = createWorkspace({
    ".mcp.json": { mcpServers: { approved: "project", other: "project" } },
  });
  const project = {
    mcpServers: { both: "local" },
    enabledMcpjsonServers: ["approved"],
    disabledMcpServers: ["off"],
  };
  writeFiles(home, {
    ".claude.json": { mcpServers: { own: "user", both: "user", off: "user" }, projects: { [root]: project } },
  });
  const servers = (loaded, settings = {}) =>
    serversOfLeftOut(loaded, { root, commonDir: join(root, ".git") }, settings);

  expect(servers([])).toEqual({ own: "user", approved: "project", both: "local" });
  expect(servers(["project", "local"])).toEqual({ own: "user" });
  const all = { enableAllProjectMcpServers: true, disabledMcpjsonServers: ["approved"] };
  expect(servers(["user", "local"], all)).toEqual({ other: "project" });
});
