import { expect, test } from "vitest";
import { parseComposition } from "../../../src/engine/plan/composition/parse.js";
import { stepSchema } from "../../../src/engine/steps/registry.js";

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
  ["steps:\n  - role: reviewer\n    answer: {risk: how risky}", /flow.yaml:3.*cannot take "answer"/],
  ["steps:\n  - role: reviewer\n    interactive: true", /flow.yaml:3.*cannot take "interactive"/],
  ["steps:\n  - role: reviewer\n    produces: [review.md]", /flow.yaml:3.*cannot take "produces"/],
  ["steps:\n  - role: reviewer\n    prompt: See {tsak}", /flow.yaml:3.*not a placeholder/],
  ["steps: []", /flow.yaml:1/],
  ["", /flow.yaml.*steps/],
])("the mistake in %j is reported with its line", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("a reviewer step and a bare check are kinds of their own, which can fail a run", () => {
  expect(
    parse("steps: [{role: reviewer, prompt: Mind the locks}, check, {check: lint}]").steps,
  ).toMatchObject([
    { kind: "review", reviewer: "reviewer", prompt: "Mind the locks" },
    { kind: "verify" },
    { kind: "check", command: "lint" },
  ]);
});

test("a plan that stored them as loops that do not loop gives the same steps", () => {
  const old = { kind: "ralph", developer: "developer_single", start: "review", loops: false, produces: [] };
  const stored = [
    { ...old, name: "review", reviewer: "reviewer" },
    { ...old, name: "check", reviewer: null },
    { ...old, name: "ralph", reviewer: "reviewer", start: "develop", loops: true },
  ];
  expect(stored.map((step) => stepSchema.parse(step))).toEqual(
    parse("steps: [{role: reviewer}, check, ralph]").steps,
  );
});

test("--role reviewer reviews the branch where there is work, and otherwise the code as it stands", () => {
  const last = (steps, flags) =>
    parseComposition(`steps: [${steps}]`, "flow.yaml", ROLES, { givenRole: "reviewer", ...flags }).steps.at(
      -1,
    );
  const given = '{role: "{role}"}';
  expect(last(given, { followsWork: true })).toMatchObject({ kind: "review", reviewer: "{role}" });
  expect(last(`{run: make}, ${given}`, {})).toMatchObject({ kind: "review" });
  expect(last(given, {})).toMatchObject({ kind: "role", name: "reviewer", givesVerdict: true });
});
