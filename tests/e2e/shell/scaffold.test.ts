import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderScaffold, SCAFFOLD_BYTES } from "../../../src/workflows/init/scaffold.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

const SHOP = {
  "package.json": { scripts: { test: "vitest", lint: "biome ci" } },
  "biome.json": "{}",
  "src/cart/total.ts": "",
  "src/orders/list.ts": "",
  "test/total.test.ts": "",
  "android/src/main/App.kt": "",
  "vendor/lib/theirs.go": "",
};

test("it gives the stack, commands, conventions and layout", async () => {
  const { text } = await renderScaffold(createWorkspace(SHOP).root, ["npm test"]);
  expect(text).toBe(`# About this project

## Stack

- TypeScript: 3 files
- Kotlin: 1 file
- Built from \`package.json\`

## Commands

- Check: \`npm test\`
- \`npm run lint\`

## Conventions

- Tests are named \`*.test.ts\`, such as \`test/total.test.ts\`
- Biome, set up in \`biome.json\`

## Layout

- \`src/\` (2 files): cart, orders
- \`android/src/main/\` (1 file)
- \`test/\` (1 file)
`);
});

test("it repeats nothing from CLAUDE.md, or from one note in another", async () => {
  const w = createWorkspace({
    ...SHOP,
    "CLAUDE.md": "A TypeScript shop in `src/`. Run `npm test`, never `npm run lint:fix`. See @docs/money.md",
    "docs/money.md": "Money is **always** kept\nin whole cents.",
    ".cst/knowledge/a.md":
      "# Rules\n\n## Money\n\nMoney is always kept in whole cents.\n\n## Time\n\n- Dates are stored in UTC only.\n",
    ".cst/knowledge/b.md": "- Dates are stored in UTC only.\n- Ids are never reused.\n",
  });
  const { text } = await renderScaffold(w.root, ["npm test"]);
  expect(text).not.toMatch(/TypeScript|npm test|`src\/`|Money/);
  expect(text).toContain("npm run lint");
  expect(text.split("## Notes\n\n")[1]).toBe(
    "### Rules\n\n#### Time\n\n- Dates are stored in UTC only.\n\n- Ids are never reused.\n",
  );
});

test("a note gives the same text however it was saved", async () => {
  const note = "---\nowner: x\n---\n# Money\n\n- Keep cents.\n- Round once.\n\n```sh\n# not a heading\n```\n";
  const draft = async (name, text) =>
    (await renderScaffold(createWorkspace({ [`.cst/knowledge/${name}`]: text }).root, [])).text;
  const clean = await draft("money.md", note);
  expect(clean).toContain("### Money\n\n- Keep cents.\n- Round once.\n\n```sh\n# not a heading\n```");
  expect(await draft("Money.MD", `\uFEFF\r\n${note.replaceAll("\n", "\r\n")}\r\n\r\n`)).toBe(clean);
});

test("a large project and long notes stay within the budget, and no note is cut", async () => {
  const files = Array.from({ length: 1500 }, (_, n) => [
    `área-número-${n % 30}/módulo-bastante-largo-${n % 750}/${n}.py`,
    "",
  ]);
  const notes = Array.from({ length: 40 }, (_, n) => [
    `.cst/knowledge/note-${n}.md`,
    `Start ${n} ${"é ".repeat(300)}end.`,
  ]);
  const { text, leftOut } = await renderScaffold(
    createWorkspace(Object.fromEntries([...files, ...notes])).root,
    ["pytest"],
  );
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(SCAFFOLD_BYTES);
  expect(text.match(/Start \d+[é ]+end\./g)).toHaveLength(40 - leftOut.length);
  expect(text).toContain(leftOut[0]);
});

test("neither a linked file nor a secret gets in", async () => {
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const w = createWorkspace({ ".cst/knowledge/deploy.md": `Deploy with ${key}` });
  writeFiles(w.home, { "diary/private.md": "Private words" });
  symlinkSync(join(w.home, "diary/private.md"), join(w.root, ".cst/knowledge/link.md"));
  expect((await renderScaffold(w.root, [])).text).toMatch(/## Notes\n\nDeploy with \[redacted [^\]]+\]\n$/);

  const linked = createWorkspace({ ".cst/skills/.keep": "" });
  symlinkSync(join(w.home, "diary"), join(linked.root, ".cst/knowledge"));
  expect((await renderScaffold(linked.root, [])).text).not.toContain("Private");
});
