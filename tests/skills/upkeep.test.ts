import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../../src/platform/repository.js";
import { readLesson } from "../../src/skills/skill.js";
import { staleSkills } from "../../src/skills/stale.js";
import { readUses, recordUse } from "../../src/skills/use.js";
import { writeSkill } from "../../src/skills/write.js";
import { createWorkspace } from "../helpers/workspace.js";

const cents = {
  scope: "repository",
  title: "Store money in cents",
  body: "Floats drift when totals are summed.",
};

test("a written skill reads back, whatever is in its text", () => {
  const { root } = createWorkspace();
  const lesson = {
    title: "../a: b",
    body: "---\ntitle: no\n---\nText",
    files: ["a: b.ts", "x,y.ts"],
    tags: ["#1"],
  };
  const { path } = writeSkill({ root, scope: "repository", ...lesson });
  expect(path).toBe(join(root, ".cst/skills/a-b.md"));
  expect(readLesson(path)).toEqual(lesson);
});

test("the same lesson gives one file, and another with its title overwrites nothing", () => {
  const { root } = createWorkspace();
  const first = writeSkill({ root, ...cents });
  expect(writeSkill({ root, ...cents })).toEqual({ ...first, created: false });
  expect(writeSkill({ root, ...cents, body: "Another." }).id).toBe(`${first.id}-2`);
  expect(writeSkill({ root, ...cents, scope: "user" }).id).toBe(`${first.id}-3`);
  expect(readLesson(first.path).body).toBe(cents.body);
  expect(readdirSync(join(root, ".cst/skills"))).toHaveLength(2);
});

test.each([
  [" ", "skill-empty"],
  ["x".repeat(1_100_000), "too-large"],
])("lesson %# is refused", (body, code) => {
  const { root } = createWorkspace();
  expect(() => writeSkill({ root, ...cents, body })).toThrow(expect.objectContaining({ code }));
});

test("uses from parallel runs are all counted", async () => {
  const { root } = createWorkspace();
  const repository = await openRepository(root);
  const { id } = writeSkill({ root, ...cents });
  await Promise.all([1, 2, 3].map(() => recordUse(repository, [id, "gone"])));
  expect(readUses(repository)({ id, scope: "repository" }).uses).toBe(3);
});

test("stale skills are near-duplicates, about files that are gone, or old and unused", async () => {
  const { root } = createWorkspace({
    "src/kept.ts": "",
    ".cst/skills/cents.md": `# ${cents.title}\n${cents.body}`,
    ".cst/skills/copy.md": `# ${cents.title}\n${cents.body} Always.`,
    ".cst/skills/gone.md": "# Parser\nSee `src/parser.ts`.",
    ".cst/skills/half.md": "---\nfiles: [src/kept.ts, src/lexer.ts]\n---\n# Tokens are lazy",
    ".cst/skills/old.md": "# Zebras graze",
  });
  const repository = await openRepository(root);
  for (const id of ["cents", "old"]) utimesSync(join(root, `.cst/skills/${id}.md`), 1, 1);
  await recordUse(repository, ["cents"]);
  expect(staleSkills(repository).map(({ id, reasons }) => [id, ...reasons.map(({ kind }) => kind)])).toEqual([
    ["copy", "duplicate"],
    ["gone", "files-gone"],
    ["old", "unused"],
  ]);
});
