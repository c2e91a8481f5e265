import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/platform/config/load.js";
import { settingsWithoutEffect } from "../../src/platform/config/no-effect.js";
import { matcher } from "../../src/text/patterns.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

test("each field comes from the repository, else the user, else its default", () => {
  const w = createWorkspace({ ".cst/config.json": { maxCost: 2, sandbox: { copy: [".env"] } } });
  writeFiles(w.home, {
    ".cst/config.json": { maxCost: 9, maxTime: "5m", sandbox: { allowDomains: ["example.com"] } },
  });

  expect(loadConfig(w.root)).toMatchObject({
    maxCost: 2,
    maxTime: "5m",
    maxIterations: 5,
    sandbox: { copy: [".env"], allowDomains: ["example.com"] },
  });
});

test("a repository's protective lists add to the user's, and its other lists replace them", () => {
  const lists = (item) => ({
    protect: [item],
    testFiles: [item],
    checks: [item],
    sandbox: { doWithout: [item], passEnv: [item] },
    adoFields: { skipFields: { custom: [item] } },
  });
  const w = createWorkspace({ ".cst/config.json": lists("ours") });
  writeFiles(w.home, { ".cst/config.json": lists("mine") });
  const both = ["ours", "mine"];

  expect(loadConfig(w.root)).toMatchObject({
    protect: both,
    testFiles: both,
    checks: ["ours"],
    sandbox: { doWithout: both, passEnv: ["ours"] },
    adoFields: { skipFields: { custom: both } },
  });
});

test.for([
  { mine: ["*.sql"], ours: ["*.sql", "!a.sql"], held: ["a.sql", "b.sql"] },
  { mine: ["*.sql", "!a.sql"], ours: ["a.sql"], held: ["a.sql", "b.sql"] },
  { mine: ["*.sql", "!a.sql"], ours: ["*.md"], held: ["b.sql", "c.md"] },
  { mine: ["b.sql", "!a.sql"], ours: ["*.sql", "!b.sql"], held: ["a.sql", "b.sql"] },
])("an exception lifts no protection of the other file: $mine and $ours", ({ mine, ours, held }) => {
  const w = createWorkspace({ ".cst/config.json": { protect: ours } });
  writeFiles(w.home, { ".cst/config.json": { protect: mine } });
  expect(["a.sql", "b.sql", "c.md"].filter(matcher(loadConfig(w.root).protect))).toEqual(held);
});

test("a BOM, CRLF, comments and a trailing comma change nothing", () => {
  const w = createWorkspace({ ".cst/config.json": '\ufeff// Ours\r\n{\r\n  "maxCost": 2,\r\n}\r\n' });
  expect(loadConfig(w.root).maxCost).toBe(2);
});

test("a field in another case is named, with the right spelling", () => {
  const w = createWorkspace({ ".cst/config.json": { sandbox: { AllowWrite: [] } } });
  expect(() => loadConfig(w.root)).toThrow(
    /"sandbox.AllowWrite" is not a known field; did you mean "allowWrite"/,
  );
});

test("a key that is there twice is refused with both lines, and so is a wrong value with its own", () => {
  const terms = (name) => `  "privacy": { "terms": ["${name}"] },\n`;
  const w = createWorkspace({
    ".cst/config.json": `{\n${terms("Acme")}  "maxCost": 2,\n${terms("Falcon")}}`,
  });
  expect(() => loadConfig(w.root)).toThrow(/config.json:4: "privacy" is there twice; the first is on line 2/);
  w.write({ ".cst/config.json": '{\n  "sandbox": {\n    "copy": [],\n    "copy": []\n  }\n}' });
  expect(() => loadConfig(w.root)).toThrow(/config.json:4: "sandbox.copy" is there twice/);
  w.write({
    ".cst/config.json":
      '{\n  "roles": { "a": { "model": "x" }, "b": { "model": "x" } },\n  "maxCost": "2"\n}',
  });
  expect(() => loadConfig(w.root)).toThrow(/config.json: "maxCost": .* \(line 3\)/);
});

test("settings that are valid and do nothing are each named", async () => {
  const own = {
    protect: ["README.md", "*.lock", ".env"],
    privacy: { proxySubscription: true },
    sandbox: { passEnv: ["$NPM_TOKEN"] },
  };
  const w = createWorkspace({ "README.md": "", ".cst/config.json": own, ".cst/config.yaml": "maxCost: 1" });
  w.write({ ".env": "" });
  writeFiles(w.home, { ".cst/config.json": { protect: ["README.md", "secrets/"] } });
  expect(await settingsWithoutEffect(w.root)).toEqual(
    [
      "config.yaml is not read",
      'config.json:8: "privacy.proxySubscription" counts only in your own',
      'config.json:12: "$NPM_TOKEN" passes nothing',
      'config.json:4: "*.lock" in "protect" matches no file so far',
    ].map((text) => expect.stringContaining(text)),
  );
});

test("a protection, a term or a check that covers less than it seems to is named", async () => {
  const protect = ["CLAUDE.md", "!db/", "docs/*", "!docs/draft.md", "caf\u00e9/"];
  const files = ["AGENTS.md", "db/1.sql", "docs/a.md", "docs/draft.md", "cafe\u0301/menu"];
  const w = createWorkspace(Object.fromEntries(files.map((file) => [file, ""])));
  symlinkSync("AGENTS.md", join(w.root, "CLAUDE.md"));
  w.commit({
    ".cst/config.json": {
      protect,
      privacy: { terms: ["Globex, Inc.", "Acme, Falcon"] },
      checks: ["# npm test"],
    },
  });
  expect(await settingsWithoutEffect(w.root)).toEqual(
    [
      'config.json:12: "Acme, Falcon" is listed as one name',
      'config.json:16: "# npm test" is a comment',
      'config.json:3: "CLAUDE.md" is a link, and its content is not protected. Add "/AGENTS.md"',
      'config.json:4: "!db/" has no effect',
    ].map((text) => expect.stringContaining(text)),
  );
});
