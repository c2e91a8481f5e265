import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { markdownReport } from "../../../src/cli/compose/batch/markdown.js";
import { onWarning } from "../../../src/platform/warn.js";
import { markdownEntries } from "../../../src/workflows/batch/markdown.js";
import { shardOf } from "../../../src/workflows/batch/shard.js";
import { parseTasks } from "../../../src/workflows/batch/tasks.js";

const parse = (text, file = "tasks.md", common = {}) =>
  parseTasks(text, file, { composition: "ralph", ...common });
const texts = (text) => parse(text).map(({ entry }) => entry.issue ?? entry.task);
const keys = (...args: Parameters<typeof parse>) => parse(...args).map(({ key }) => key);

test.each([
  "# Plan\n\nSome words.\n\n- [ ] One\n- [x] Old\n- [ ] Two\n\nMore words.\n",
  "* [ ] One  \n\n\n+ [ ]   Two",
  "\x1b[32m- [ ] One\x1b[0m\n– [ ] Two\0",
  "[ ] One\n[x] Old\n• [ ] Two\n",
  "- [ ] One\n\n<details>\n- [ ] Two\n</details>\n",
  "1. [ ] One\n2) [ ] Two\n- [ ]\n",
  "-[ ] One\n- []Two\n- [X] Old\n",
  "- [\u00a0]\u00a0One\n-\t[ ]\tTwo\n",
  "- Group\n  - [ ] One\n- [x] Old\n    - [ ] Two\n",
  "- [ ] One\n\n```\n- [ ] Sample\n```\n<!--\n- [ ] Hidden\n-->\n\n> - [ ] Two\n- [x](link)\n",
  "# Plan\n\n    - [ ] One\n    - [ ] Two\n",
  "Plan:\n\t- [ ] One\n\t- [✓] Old\n\t- [ ] Two\n",
  "- [ ] One\n- [ ]\n  Two\n",
  "☐ One\n☑ Old\n- ☐ Two\n",
  "---\ntitle: Plan\n---\n## A\n- [ ] One\n## B\n- [ ] Two\n",
])("a checklist as people write it: %j", (text) => {
  expect(texts(text)).toEqual(["One", "Two"]);
  expect(keys(text)).toEqual(keys("- [ ] One\n- [ ] Two"));
});

test("what is indented belongs to its task, and a lone reference is a ticket", () => {
  expect(texts("- [ ] Add export\n  as CSV\n  - [ ] with a header\n- [ ] #12\n- [ ] Mend #13\n")).toEqual([
    "Add export\nas CSV\n- [ ] with a header",
    "12",
    "Mend #13",
  ]);
  expect(texts("- [x] Old\n")).toEqual([]);
});

test.each([
  "- {name: a, task: One}\n- {name: 2, task: Two, needs: A}\n",
  "tasks:\n  - name: a\n    task: One\n    needs:\n  - name: '2'\n    task: |\n      Two\n    needs: [a, a]\n",
  "tasks:\n  a: One\n  2: {task: Two, needs: [a]}\n",
])("YAML in each of its shapes: %j", (text) => {
  const tasks = parse(text, "tasks.yml").map(({ name, entry, needs }) => [
    name,
    entry.task,
    needs.map((need) => need.name),
  ]);
  expect(tasks.sort().reverse()).toEqual([
    ["a", "One", []],
    ["2", "Two", ["a"]],
  ]);
});

test.each([
  ["t.md", "Just words\n- a bullet\n", "holds no task"],
  ["t.md", "- [x] Old\n\nText\n\n    - [ ] Indented as code\n", "t.md:5: this looks like a task"],
  ["t.md", "- [ ] One\n\n## More\n\n\t- [ ] Two\n", "t.md:5: this looks like a task"],
  ["t.md", "- [ ] One\n\n```\nlog\n\n- [ ] Two\n", "t.md:6: this looks like a task"],
  ["t.md", "- [ ] One\n\n<!-- later\n- [ ] Two\n", "t.md:4: this looks like a task"],
  ["t.md", "- [ ] One\n\n## [ ] Two\n", "t.md:3: this looks like a task"],
  ["t.md", "- [ ] One\n\n| Done | Task |\n|-|-|\n| [ ] | Two |\n", "t.md:5: this looks like a task"],
  ["t.md", "- [ ] One\n- [-] Two\n", "t.md:2: this box is neither empty nor ticked"],
  ["t.md", "- [x] Old\n- [/] Two\n", "t.md:2: this box is neither empty nor ticked"],
  ["t.md", "- [ ] One\n- [ ] ~~Two~~ (dropped)\n", "t.md:2: this task is struck through"],
  ["t.yml", "- task: One\n  checks:\n    - ! grep -r TODO src", 't.yml:3: YAML drops the "!"'],
  ["t.yml", "- One\n- Fix the parser: it drops commas", 't.yml:2: YAML reads "Fix the parser" as the name'],
  ["t.yml", "- One\n- task: Fix the parser: it drops commas", "t.yml:2: YAML cannot read this line"],
  ["t.md", "<<<<<<< HEAD\n- [ ] One\n=======\n- [x] One\n>>>>>>> main\n", "t.md:1: this is a marker"],
  ["t.yml", "- One\n  - Two", "t.yml:2: YAML joins this line"],
  ["t.yml", "- task: One\n    maxCost:1", "t.yml:2: YAML joins this line"],
  ["t.yml", "- One\n---\n- Two", "t.yml:2: a second YAML document"],
  ["t.yml", "- One\n- Make the header #fff", 't.yml:2: YAML reads "Make the header"'],
  ["t.yml", "- task: One\n  checks: grep -q #1 out.txt", "t.yml:2: YAML reads"],
  ["t.md", "- [ ] One\n- [ ] Two\n- [ ] One\n", "t.md:3: this task is there twice"],
  ["t.yml", "- {name: a, task: x, needs: b}\n- {name: b, task: y, needs: a}", "cycle: a → b → a"],
  ["t.yml", "- {name: a, task: x}\n- {name: b, task: y, needs: c}", 't.yml:2: no task is named "c"'],
  ["t.yml", "- {name: a, task: x}\n- {name: A, task: y}", "two tasks are named"],
  ["t.yml", "- name: a\n  task: x\n  need: b", 't.yml:3: "need" is not a known field'],
  ["t.yml", "- name: a\n  task: Fix bug #12 in totals", "the rest as a comment"],
  ["t.yml", "- name: a", 'needs a "task"'],
  ["t.md", Array.from({ length: 1001 }, (_, n) => `- [ ] Task ${n}\n`).join(""), "the limit is 1,000"],
])("%s is refused with its cause (%#)", (file, text, cause) => {
  expect(() => parse(text, file)).toThrow(cause);
});

test("a box in a code block, and an item with no box, are named as left out", () => {
  const warnings = [];
  onTestFinished(onWarning((message) => warnings.push(message)));
  const file = "- [ ] One\n- Two\n- Group\n  - [ ] Three\n\n```\n- [ ] Four\n```\n\nNotes\n\n- a remark\n";
  expect(texts(file)).toEqual(["One", "Three"]);
  expect(warnings).toEqual([
    'tasks.md:2: "- Two" is left out: it has no "[ ]".',
    'tasks.md:7: "- [ ] Four" is left out: it is in a code block.',
  ]);
});

test("a limit in the front matter is named as having no effect", () => {
  const warnings = [];
  onTestFinished(onWarning((message) => warnings.push(message)));
  expect(texts("---\nmaxCost: 1\n---\n- [ ] One\n")).toEqual(["One"]);
  expect(warnings).toEqual([expect.stringContaining('tasks.md:2: "maxCost" sets nothing')]);
});

test("wherever a box stands, it reaches a task or a message names its line", () => {
  const indent = fc.constantFrom("", "", " ", "  ", "    ", "\t", "        ", "> ");
  const start = fc.constantFrom("- [ ] ", "1. [ ] ", "* [] ", "- [-] ", "[ ] ");
  const other = fc.constantFrom(
    "",
    "",
    "Text",
    "# Title",
    "```",
    "~~~",
    "- [x] Old",
    "- item",
    "<details>",
    "---",
  );
  const line = fc
    .tuple(
      indent,
      fc.oneof(
        start.map((box) => `${box}task@`),
        other,
      ),
    )
    .map((parts) => parts.join(""));
  let warnings = [];
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 8 }), (written) => {
    const lines = written.map((text, index) => text.replace("@", `${index + 1}.`));
    warnings = [];
    const stop = onWarning((message) => warnings.push(message));
    try {
      const found = markdownEntries(lines.join("\n"), "t.md").map(({ task }) => task);
      for (const [name] of lines.join("\n").matchAll(/task\d\./g))
        expect([...found, ...warnings].join()).toContain(name);
    } catch (error) {
      if (error.code !== "file-invalid") throw error;
      expect(lines[Number(/^t\.md:(\d)/.exec(error.message)[1]) - 1]).toContain("task");
    } finally {
      stop();
    }
  });
  fc.assert(property, { numRuns: 2000 });
});

test("a task is new when it, what it needs or what judges it changes, and not for its limits", () => {
  const file = (first) =>
    `- {name: a, task: ${first}}\n- {name: b, task: Two, needs: a}\n- {name: c, task: Three}`;
  const before = keys(file("One"), "t.yml");
  const kept = (...args: Parameters<typeof parse>) => keys(...args).map((key) => before.includes(key));
  expect(kept(file("Other"), "t.yml")).toEqual([false, false, true]);
  expect(kept(file("One"), "moved.yml", { model: "opus", pr: true, limits: { maxCost: 1 } })).not.toContain(
    false,
  );
  for (const common of [{ base: "release" }, { checks: ["make"] }, { name: "week-2" }])
    expect(kept(file("One"), "t.yml", common)).not.toContain(true);
});

test("a task is not new for having been through a formatter", () => {
  expect(keys("* [ ] Add  export\n      as CSV\n    * [ ] with a header\n    + and  quotes\n")).toEqual(
    keys("- [ ] Add export as\n  CSV\n\n  - [ ] with a header\n  - and quotes\n"),
  );
});

test("shards hold every task once, with all that it needs", () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 25 });
  const property = fc.property(graphs, fc.integer({ min: 1, max: 6 }), (graph, count) => {
    const entries = graph.map((needs, at) => ({
      name: `t${at}`,
      task: "Do it",
      needs: needs.filter((need) => at > 0 && need % 2).map((need) => `t${need % at}`),
    }));
    const tasks = parse(JSON.stringify(entries), "t.json");
    const shards = Array.from({ length: count }, (_, at) => shardOf(tasks, { index: at + 1, count }));
    expect(
      shards
        .flat()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(entries.map(({ name }) => name).sort());
    for (const shard of shards)
      expect(shard.flatMap(({ needs }) => needs).every((need) => shard.includes(need))).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test("a report shows a model's words as code in one cell", () => {
  const receipt = {
    run: "a",
    code: "",
    branch: null,
    commit: null,
    pullRequest: null,
    rounds: 1,
    costUsd: 0,
    hint: null,
    next: "",
  };
  const report = markdownReport([{ ...receipt, name: "a", outcome: "failed", reason: "x | y\n![i](u) `z`" }]);
  expect(report).toContain("| `a` | failed | 1 | $0.00 | `` x \\| y ![i](u) `z` `` |");
});
