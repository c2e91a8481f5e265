import { expect, test } from "vitest";
import { parseComposition } from "../../src/engine/plan/composition/parse.js";

const ROLES = ["analyst", "developer_single", "reviewer"];
const parse = (text) => parseComposition(text, "flow.yaml", ROLES);

test.each([
  ["steps:\n  - ralph\n  - run: echo {tsak}", /flow.yaml:3.*\{tsak\} is not a placeholder/],
  ["steps:\n  - role: anaylst", /flow.yaml:2.*no role "anaylst"/],
  ["steps:\n  - ralph\n  - rol: analyst", /flow.yaml:3.*does not say what it is/],
  ["steps:\n  - role: analyst\n    modle: opus", /flow.yaml:3.*did you mean "model"/],
  ["steps:\n  - role: analyst\n    run: ls", /flow.yaml:3.*both "role" and "run"/],
  ["steps:\n  - role: analyst\n    produces: [../x.md]", /flow.yaml:3.*without folders/],
  ["steps:\n  - ralph:\n    maxTime: soon", /flow.yaml:3/],
  ["steps:\n  - run: a\n   b: c", /flow.yaml:3/],
  ["steps:\n  - run: {task}", /flow.yaml:2.*"run" must be text/],
  ["steps:\n  - run: |\n      cat <<'END'\n      {title}\n      END", /flow.yaml:2.*here-document/],
  ["steps:\n  - ralph\n  - check: ! grep -r TODO src", /flow.yaml:3.*drops the "!"/],
  ["steps: []", /flow.yaml:1/],
  ["", /flow.yaml.*steps/],
])("the mistake in %j is reported with its line", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("a reviewer step and a bare check judge the work, so they can fail a run", () => {
  expect(parse("steps: [{role: reviewer}, check]").steps).toMatchObject([
    { kind: "ralph", start: "review", loops: false, reviewer: "reviewer" },
    { kind: "ralph", start: "review", loops: false, reviewer: null },
  ]);
});
