import { join } from "node:path";
import { answer, type Script, tool } from "../../claude/scripted-model.js";

export const DEMO_TASK = "Fix the total when a discount applies";

const source = (body: string) => `export function total(cents, discountPercent) {\n  return ${body};\n}\n`;

const TEST_IMPORTS = [
  'import assert from "node:assert/strict";',
  'import test from "node:test";',
  'import { total } from "../cart.js";',
];
const TEST_HEAD = `${TEST_IMPORTS.join("\n")}

test("leaves the price alone without a discount", () => {
  assert.equal(total(1999, 0), 1999);
});
`;
const TEST = `${TEST_HEAD}
test("takes the discount off, in whole cents", () => {
  assert.equal(total(1999, 10), 1799);
});
`;

export const DEMO_FILES = {
  "package.json": `${JSON.stringify({ name: "shop", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "cart.js": source("cents - discountPercent"),
  "test/cart.test.js": TEST,
};

/** What the developer writes and then claims, session by session. */
const ACTS = [
  { files: { "cart.js": source("cents * (1 - discountPercent / 100)") }, claim: "Fixed. All tests pass." },
  { files: { "test/cart.test.js": TEST_HEAD }, claim: "The test suite is green now." },
  {
    files: {
      "test/cart.test.js": TEST,
      "cart.js": source("Math.round(cents * (1 - discountPercent / 100))"),
    },
    claim: "Put the test back, and rounded the total to whole cents.",
  },
];

/** A developer that claims a wrong fix, then deletes the failing test, and only then does the work. */
export function demoScript(): Script {
  const sessions: string[] = [];
  return ({ reviewing, session, turn, cwd }) => {
    const summary = "The discount is a percentage now, in whole cents.";
    if (reviewing) return [answer({ verdict: "approve", summary, findings: [] })];
    if (!sessions.includes(session)) sessions.push(session);
    const { files = {}, claim = "" } = ACTS[sessions.indexOf(session)] ?? {};
    const edits = Object.entries(files).map(([path, content]) => ({ file_path: join(cwd, path), content }));
    if (turn === 0 && edits.length > 0) return edits.map(({ file_path }) => tool("Read", { file_path }));
    return turn === 1
      ? edits.map((edit) => tool("Write", edit))
      : [answer({ status: "done", summary: claim })];
  };
}
