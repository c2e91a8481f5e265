import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { lessonsIn } from "../../../src/workflows/init/import/claudart-skills.js";
import { projectRoot, testWith } from "../../helpers/programs.js";
import { openTerminal } from "../../helpers/terminal.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

const PROJECT = { "package.json": { scripts: { test: "node --test" } }, "lib/cart.js": "" };
const SAMPLES = join(projectRoot, "../shared/data/predecessors");

const SKILLS = `# Accumulated Skills

## Pending

- \`fix/tax\` (2026-01-05): root cause — A guess.

## Hot Paths

- \`lib/cart.js\` ↑↑  [state-management]

## Root Cause Patterns

- **state-management**: Store:A keeps a stale basket → Fix: Copy the list before changing it
- **general**: The clock is read twice → Fix: Read it once

## Anti-patterns

- \`lib/view.js\` — explored for state-management, not the root cause
`;
const handoff = (bug) => `# Agent Handoff — shop\n\n## Status\n\nready-for-suggest\n\n## Bug\n\n${bug}\n`;

function withPredecessors(changes = {}) {
  const w = createWorkspace({
    ...PROJECT,
    ".claudartignore": "# generated\r\nbuild/\r\n",
    ".claude/prompts/Auditor.md": "Audit the change.\n",
    ".claude/.skill-state/config.json": { adoFields: { skipPrefixes: ["Custom.Old"] } },
    ".claude/.skill-state/composer/a.json": { status: "paused", branch: "users/me/export" },
  });
  writeFiles(w.home, {
    "claude-skill-tools/config.json": { adoOrg: "https://dev.azure.com/example" },
    ".claudart/registry.json": { workspaces: [{ name: "shop", projectRoot: w.root, sensitivityMode: true }] },
    ".claudart/knowledge/generic/testing.md": "Tests never sleep or poll.",
    ".claudart/knowledge/generic/dart.md": "Prefer final.",
    ".claudart/knowledge/projects/shop.md": "Baskets expire after a day.",
    ".claudart/shop/workspace.json": { session: { knowledge: ["testing"] } },
    ".claudart/shop/scaffold.md":
      "# Scaffold\n\n## Owner\n\nme@example.com\n\n## Stack\n\nPlain modules, no framework.\n",
    ".claudart/shop/config.json": { afterFixCommand: "make lint" },
    ".claudart/shop/token_map.json": { "Store:A": { r: "BasketStore" }, "Store:AA": { r: "PriceStore" } },
    ".claudart/shop/skills.md": SKILLS,
    ".claudart/shop/handoff.md": handoff("Store:A and Store:AA disagree with Store:B."),
    ".claudart/shop/archive/handoff_main_2026-01-02T09-05-00.md": handoff("Store:A lost an item."),
    ...changes,
  });
  return w;
}

function contents(cwd, patterns) {
  const paths = fastGlob.sync(patterns, { cwd, dot: true, followSymbolicLinks: false }).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(cwd, path), "utf8")]));
}

test("init shows the checks, links the plugin, and keeps an edited scaffold", async () => {
  const w = createWorkspace(PROJECT);
  const first = await w.cst(["init"], { cwd: join(w.root, "lib") });
  expect(first).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("npm test (detected)") });
  expect(w.git("status", "--porcelain", "-uall")).toBe("?? .cst/scaffold.md");
  expect(existsSync(join(w.root, ".claude/skills/cst/.claude-plugin/plugin.json"))).toBe(true);

  const written = w.read(".cst/scaffold.md");
  w.write({ ".cst/scaffold.md": "My own words\n" });
  expect((await w.cstJson(["init"])).json).toMatchObject({
    scaffold: { written: false },
    plugin: { changed: false },
  });
  expect(w.read(".cst/scaffold.md")).toBe("My own words\n");

  const { scaffold } = (await w.cstJson(["init", "--refresh"])).json;
  expect([w.read(".cst/scaffold.md"), readFileSync(scaffold.previous, "utf8")]).toEqual([
    written,
    "My own words\n",
  ]);

  await w.cst(["init", "--unlink"]);
  expect(existsSync(join(w.root, ".claude"))).toBe(false);
  expect(w.read(".cst/scaffold.md")).toBe(written);
});

test("with no tests to find, init says how to name them, even before the first commit", async () => {
  const w = createWorkspace(null);
  expect((await w.cst(["init", "--no-link"])).stdout).toContain("None found");
  const { json } = await w.cstJson(["init", "--no-link", "--check", "make test"]);
  expect(json).toMatchObject({ checks: ["make test"], checksSource: "from config", plugin: null });
  expect(w.read(".cst/scaffold.md")).toContain("make test");
});

test("a scaffold that nobody edited takes in new checks, although the project has grown since", async () => {
  const w = createWorkspace(null);
  const scaffoldAfter = async (...flags) => {
    await w.cst(["init", "--no-link", ...flags]);
    return w.read(".cst/scaffold.md");
  };
  await scaffoldAfter();
  w.commit(PROJECT);
  const first = await scaffoldAfter();
  expect(first).toContain("npm test");
  w.commit({ "tools/build.py": "" });
  expect(await scaffoldAfter()).toBe(first);
  expect(await scaffoldAfter("--check", "make lint")).toContain("make lint");
  w.write({ ".cst/scaffold.md": "Mine\n" });
  expect(await scaffoldAfter("--check", "make all")).toBe("Mine\n");
});

test("an import is offered, then made, and changes none of the predecessors' files", async () => {
  const w = withPredecessors();
  const theirs = () =>
    contents(w.scratch, ["home/{.claudart,claude-skill-tools}/**", "project/.claud*", "project/.claude/**"]);
  const before = theirs();

  const offer = await w.cst(["init"]);
  expect(offer.stdout).toMatch(/2 skills from .*cst init --import/s);
  expect(Object.keys(contents(w.root, [".cst/**"]))).toEqual([".cst/scaffold.md"]);

  const { json, exitCode } = await w.cstJson(["init", "--import"]);
  expect(exitCode).toBe(0);
  expect(theirs()).toEqual(before);
  expect(json.import.left.join("\n")).toMatch(/users\/me\/export.*1 root cause as Pending.*Store:B/s);
  expect(JSON.parse(w.read(".cst/config.json"))).toEqual({
    adoFields: { skipPrefixes: ["Custom.Old"] },
    checks: ["npm test", "make lint"],
    privacy: { terms: ["BasketStore", "PriceStore"], ignore: ["build/"] },
  });
  expect((await w.cstJson(["config", "get", "adoOrg"])).json.source).toBe("user");
  expect(w.read(".cst/prompts/auditor.md")).toBe("Audit the change.\n");
  expect(w.read(".cst/work/handoff.md")).toBe(handoff("BasketStore and PriceStore disagree with Store:B."));
  expect((await w.cstJson(["handoff", "status"])).json.status).toBe("ready-for-suggest");
  expect(Object.entries(contents(w.root, [".git/cst/archive/handoffs/*"]))).toEqual([
    [expect.stringMatching(/2026-01-0[12]T.*_imported_/), handoff("BasketStore lost an item.")],
  ]);
  const [archive] = (await w.cstJson(["handoff", "archives"])).json;
  expect((await w.cst(["__complete", "bash", "cst handoff archives ", ""])).stdout).toBe(
    `values\n${archive.id}`,
  );
  const [match] = (await w.cstJson(["skills", "search", "the basket is stale"])).json;
  expect(w.read(`.cst/skills/${match.id}.md`)).toMatch(
    /lib\/cart\.js.*BasketStore keeps.*Fix: Copy the list.*lib\/view\.js/s,
  );
  expect(w.read(".cst/scaffold.md")).toMatch(/Baskets expire.*Tests never sleep.*Plain modules/s);
  expect(JSON.stringify(contents(w.root, [".cst/**"]))).not.toMatch(/Prefer final|me@example/);

  // What the user has since finished or pruned stays gone.
  rmSync(join(w.root, ".cst/work/handoff.md"));
  rmSync(join(w.root, `.cst/skills/${match.id}.md`));
  const settled = contents(w.root, [".cst/**"]);
  expect((await w.cstJson(["init", "--import"])).json.import).toMatchObject({
    imported: [],
    offered: [],
    left: [],
  });
  expect(contents(w.root, [".cst/**"])).toEqual(settled);
});

test("an import replaces nothing of cst's", async () => {
  const w = withPredecessors();
  const ours = { ".cst/prompts/auditor.md": "Mine.\n", ".cst/work/handoff.md": handoff("My own bug.") };
  w.write({ ...ours, ".cst/config.json": { adoFields: { skipPrefixes: ["Mine"] } } });
  const { left } = (await w.cstJson(["init", "--import"])).json.import;
  expect(contents(w.root, Object.keys(ours))).toEqual(ours);
  expect(JSON.parse(w.read(".cst/config.json")).adoFields).toEqual({ skipPrefixes: ["Mine"] });
  expect(left.join("\n")).toMatch(/adoFields .* kept.*auditor\.md .* kept.*went to the archive/s);
  expect(Object.values(contents(w.root, [".git/cst/archive/handoffs/*"])).join()).toContain("disagree with");
});

test("an import carries no credential into the repository", async () => {
  const w = withPredecessors({
    ".pgpass": "db:5432:shop:me:Kd82nXq0Lp93",
    ".claudart/knowledge/projects/shop.md": "Log in to the database with Kd82nXq0Lp93.",
    ".claudart/shop/skills.md": "## Root Cause Patterns\n\n- **db**: Log in fails → Fix: Use Kd82nXq0Lp93\n",
    ".claudart/shop/handoff.md": handoff("The database refuses Kd82nXq0Lp93."),
  });
  await w.cst(["init", "--import"]);
  const written = Object.values(contents(w.root, [".cst/**", "!.cst/work"])).join("\n");
  expect(written).toContain("Log in to the database with [redacted");
  expect(written).not.toContain("Kd82nXq0Lp93");
});

test("repeats within one import are kept once, and lessons with one title all arrive", async () => {
  const fixes = ["Copy it", "Freeze it", "Copy it"].map((fix) => `- **state**: 在庫 → Fix: ${fix}\n`);
  const w = withPredecessors({
    ".claudart/shop/skills.md": `## Root Cause Patterns\n\n${fixes.join("")}`,
    ".claudart/shop/archive/handoff_a.md": handoff("Twice."),
    ".claudart/shop/archive/handoff_b.md": handoff("Twice."),
  });
  await w.cst(["init", "--import"]);
  expect(Object.values(contents(w.root, [".cst/skills/*"]))).toHaveLength(2);
  const archives = Object.values(contents(w.root, [".git/cst/archive/handoffs/*"]));
  expect(archives.filter((text) => text.includes("Twice."))).toHaveLength(1);
});

test("a damaged or invalid file is named, and the rest is imported", async () => {
  const w = withPredecessors({
    ".claudart/shop/config.json": '{"afterFix',
    "claude-skill-tools/config.json": { adoOrg: "not an organisation" },
  });
  const { exitCode, stdout, stderr } = await w.cst(["init", "--import"]);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/shop\/config\.json:1 is not valid JSON.*Could not import the setting adoOrg/s);
  expect(stdout).toContain("2 skills");
});

test("with a damaged token map, nothing of claudart's is imported with its aliases unresolved", async () => {
  const w = withPredecessors({ ".claudart/shop/token_map.json": '{"Store:A": {"r' });
  expect((await w.cst(["init", "--import"])).stderr).toContain("token_map.json:1 is not valid JSON");
  expect(Object.keys(contents(w.root, [".cst/{skills,work}/**"]))).toEqual([]);
});

test("another project's workspace is not taken, unless it is named", async () => {
  const w = withPredecessors();
  writeFiles(w.home, {
    ".claudart/registry.json": {
      workspaces: [{ name: "project", projectRoot: w.home, workspacePath: join(w.home, ".claudart/shop") }],
    },
  });
  expect((await w.cst(["init"])).stdout).not.toContain("skills from");
  expect((await w.cst(["init", "--workspace", join(w.home, ".claudart/shop")])).stdout).toContain(
    "2 skills from",
  );
  expect(await w.cst(["init", "--workspace", w.home])).toMatchObject({ exitCode: 2 });
});

test("no link is made inside claudart's workspace", async () => {
  const w = createWorkspace(PROJECT);
  writeFiles(w.home, { ".claudart/shop/.claude/commands/save-shop.md": "Save." });
  symlinkSync(join(w.home, ".claudart/shop/.claude"), join(w.root, ".claude"));
  expect((await w.cst(["init"])).stdout).toContain("claudart unlink");
  expect(existsSync(join(w.root, ".claude/skills"))).toBe(false);
});

testWith("tmux")("at a terminal, init asks for a check and before it imports", async () => {
  const w = withPredecessors();
  w.commit({ "package.json": null });
  const terminal = openTerminal(w, ["init"]);
  await terminal.shows("Which command");
  await terminal.type("make test");
  await terminal.shows("Import these?");
  await terminal.type("n");
  await terminal.shows("exit 0");
  expect(Object.keys(contents(w.root, [".cst/**"]))).toEqual([".cst/config.json", ".cst/scaffold.md"]);
  expect(JSON.parse(w.read(".cst/config.json"))).toEqual({ checks: ["make test"] });
});

test("skills.md gives the same lessons after an editor has been over it", () => {
  const edited = SKILLS.replace("Root Cause Patterns", "**ROOT CAUSE PATTERNS:**")
    .replaceAll("\n- ", "\n\n* ")
    .replace(" → Fix: Copy", "\n  -> fix: Copy")
    .replace("**general**:", "**General:**");
  expect(lessonsIn(SKILLS, "skills.md").lessons).toHaveLength(2);
  expect(() => lessonsIn(SKILLS.replace("Root Cause", "Other"), "skills.md")).toThrow("has no heading");
  expect(lessonsIn(edited.replace("## **", "##\u00a0**"), "skills.md")).toEqual(
    lessonsIn(SKILLS, "skills.md"),
  );
});

test("the shared samples import whole", async ({ annotate }) => {
  if (!existsSync(SAMPLES)) return void (await annotate(`${SAMPLES} is absent, so this checked nothing.`));
  const w = createWorkspace(PROJECT, { folder: "shopfront" });
  const { "registry.json": registry, ...workspace } = contents(join(SAMPLES, "claudart"), ["*"]);
  writeFiles(w.home, { ".claudart/registry.json": registry });
  writeFiles(join(w.home, ".claudart/shopfront"), workspace);
  writeFiles(
    join(w.root, ".claude/.skill-state"),
    contents(join(SAMPLES, "claude-skill-tools"), ["**/*.json"]),
  );
  const { json, exitCode } = await w.cstJson(["init", "--import"]);
  expect(exitCode).toBe(0);
  expect(json.import.imported.map(({ kind, names }) => [kind, names.length])).toEqual([
    ["setting", 2],
    ["private term", 8],
    ["handoff", 1],
    ["skill", 3],
  ]);
  expect(w.read(".cst/work/handoff.md")).toContain("CartState, CartRepository, Class:C");
});
