import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commandsIn } from "../../src/text/shell.js";

const found = (script) =>
  commandsIn(script).map(({ words, folder }) => `${posix.normalize(folder)}: ${words.join(" ")}`);

test.for([
  "A=1 node 'a.js' > log 2>&1",
  "if true; then\r\n  node \\\r\n    a.js\r\nfi\r\n",
  'out="$(node a.js)"',
  'here="$(cd sub && pwd)"; (cd sub; ls); node a.js',
  "cd sub; cd ..; node a.js",
  "node < a.js",
  "command=(node a.js)",
  "sh <<'END'\nnode a.js\nEND",
  "echo it's\nnode a.js",
  "foreach ($a in $b) {\nnode a.js\n}",
])("%j runs node a.js", (script) => {
  expect(found(script)).toContain(".: node a.js");
});

test("any text can be read", () => {
  const script = fc.string({
    unit: fc.constantFrom(..."$`\"'\\(){};&|<>#= \na", "<<E\n", "if ", "case "),
    maxLength: 40,
    size: "max",
  });
  fc.assert(
    fc.property(script, (text) => found(`node a.js\n${text}`).includes(".: node a.js")),
    { seed: 1, numRuns: 500 },
  );
});
