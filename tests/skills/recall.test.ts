import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { labelledSkills, share } from "../../bench/sets.js";
import { SKILLS_DEFAULTS } from "../../src/platform/config/skills-defaults.js";
import { openLibrary } from "../../src/skills/library.js";
import { bestMatches, recallSkills } from "../../src/skills/recall.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

const CENTS = "# Store money in cents\n\nFloats drift when totals are summed.\n";
const QUERY = "the order total is off by a penny";

function library(skills) {
  const workspace = createWorkspace();
  const folder = join(workspace.root, ".cst/skills");
  writeFiles(folder, skills);
  const recall = (query, settings = {}) =>
    recallSkills({ root: workspace.root, query, config: { skills: { ...SKILLS_DEFAULTS, ...settings } } });
  const ids = (query, settings) => recall(query, settings).matches.map(({ id }) => id);
  return { ...workspace, folder, recall, ids };
}

const labelled = labelledSkills("tuning");
const fifty = Object.fromEntries(labelled.skills.slice(0, 50).map(({ id, text }) => [`${id}.md`, text]));

test("a match goes into the text, and no match costs nothing", () => {
  const { recall } = library({ "cents.md": CENTS });
  expect(recall(QUERY).text).toContain("## Store money in cents\n\nFloats drift when totals are summed.");
  expect(recall("add a dark theme")).toEqual({ matches: [], text: "", problems: [] });
});

test.each([
  ["a split identifier", "Call reserveStock before charging.", "reserve_stock is skipped"],
  ["a misspelling", "Kubernetes evicts the scheduler.", "kuberentes evicted it"],
  ["an accent", "The café résumé page is cached.", "cafe resume"],
  ["a script without spaces", "订单金额必须用整数保存", "修复订单金额"],
  ["a tag", "---\ntags: [invoicing, rounding]\n---\nUse integers.", "invoicing is rounding badly"],
])("%s matches", (_, text, query) => {
  expect(library({ "one.md": text }).ids(query)).toEqual(["one"]);
});

test.each([
  ["CRLF and a BOM", `\uFEFF${CENTS.replaceAll("\n", "\r\n")}`],
  [
    "blank lines and closing hashes",
    "\n\n## Store money in cents ##\n\n\nFloats drift when totals are summed.",
  ],
  ["an underlined heading", "Store money in cents\n====\nFloats drift when totals are summed."],
  [
    "front matter",
    "---\nTitle: Store money in cents\nother: {a: 1}\n---\nFloats drift when totals are summed.",
  ],
])("a file with %s reads like a clean one", (_, text) => {
  const clean = library({ "cents.md": CENTS }).recall(QUERY);
  expect(library({ "cents.MD": text }).recall(QUERY)).toEqual(clean);
});

test.each([
  ["empty", "", "is empty"],
  ["UTF-16", Buffer.from(`\uFEFF${CENTS}`, "utf16le"), "not UTF-8"],
  ["over the limit", "x ".repeat(600_000), "limit of 1 MB"],
  ["bad YAML", "---\ntitle: a\ntags: a: b\n---\nText", "line 3"],
])("a file that is %s is named and hides no other", (_, text, cause) => {
  const { matches, problems } = library({ "bad.md": text, "cents.md": CENTS }).recall(QUERY);
  expect(matches).toMatchObject([{ id: "cents" }]);
  expect(problems).toEqual([expect.stringMatching(new RegExp(`bad\\.md.*${cause}`))]);
});

test("a link out of the repository is not read", () => {
  const { recall, folder, home } = library({ "other.md": "Other" });
  writeFiles(home, { "private.md": CENTS });
  symlinkSync(join(home, "private.md"), join(folder, "link.md"));
  expect(recall(QUERY)).toMatchObject({
    text: "",
    problems: [expect.stringContaining("outside the repository")],
  });
});

test("the user's skills count, unless the repository has one of the same id", () => {
  const { recall, ids, env } = library({ "cents.md": CENTS });
  writeFiles(env.CST_HOME, { "skills/cents.md": `${CENTS}Mine.`, "skills/prices.md": CENTS });
  expect(ids(QUERY)).toEqual(["cents", "prices"]);
  expect(recall(QUERY).text).not.toContain("Mine.");
});

test("topK, the threshold and the budget each limit what is sent", () => {
  const { recall, ids } = library({
    "a.md": CENTS + "Money totals. ".repeat(700),
    "b.md": CENTS,
    "c.md": CENTS,
  });
  expect(ids(QUERY, { topK: 1, maxTokens: 9000 })).toHaveLength(1);
  expect(ids(QUERY, { threshold: 0.99 })).toEqual([]);
  expect(ids(QUERY)).toEqual(["b", "c"]);
  expect(recall(QUERY).problems).toEqual([expect.stringMatching(/a\.md matches but does not fit/)]);
});

test("a task's title counts, however long its body", () => {
  const task = `${QUERY}\n\n${"Maria saw it on the staging site after lunch.\n".repeat(9000)}`;
  expect(library({ "cents.md": CENTS }).ids(task)).toEqual(["cents"]);
});

test("the cache follows edits and removals, and survives damage", async () => {
  const { recall, ids, folder, env } = library({ ...fifty, "note.md": "Zebras graze." });
  await setTimeout(100);
  const fresh = recall(QUERY);
  expect(recall(QUERY)).toEqual(fresh);

  const cache = join(env.CST_HOME, "cache/skills");
  writeFileSync(join(cache, readdirSync(cache)[0]), "{");
  expect(recall(QUERY)).toEqual(fresh);

  writeFiles(folder, { "note.md": "Walrus dives." });
  expect([ids("zebras graze"), ids("walrus dives")]).toEqual([[], ["note"]]);
  writeFiles(folder, { "note.md": null });
  expect(ids("walrus dives")).toEqual([]);
});

test("among 50 skills, most paraphrases find theirs and most unrelated tasks find none", () => {
  const opened = openLibrary(library(fifty).root);
  const find = (query) => bestMatches(opened, query, SKILLS_DEFAULTS).map(({ skill }) => skill.id);
  const pairs = labelled.skills
    .slice(0, 50)
    .flatMap(({ id, queries }) => queries.map((query) => ({ id, query })));
  expect(share(pairs, ({ id, query }) => find(query).includes(id))).toBeGreaterThan(0.8);
  expect(share(labelled.unrelated, (query) => find(query).length === 0)).toBeGreaterThan(0.7);
});
