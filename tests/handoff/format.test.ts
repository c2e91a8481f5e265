import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { STATES, transition } from "../../src/core/handoff-status.js";
import { protectedAmong } from "../../src/evidence/gates/protected-paths.js";
import { addedLines } from "../../src/handoff/format/added.js";
import { commitMessage } from "../../src/handoff/format/lesson.js";
import { SECTION_NAMES } from "../../src/handoff/format/outline.js";
import { everythingBut, parsePaths, patternFor } from "../../src/handoff/format/paths.js";
import { openIssues, parseHandoff } from "../../src/handoff/format/read.js";
import { editHandoff, renderHandoff } from "../../src/handoff/format/write.js";

const CLEAN = renderHandoff("shop", "main", "2026-03-17", {
  status: "ready-for-debug",
  bug: "The total is stale.",
  rootCause: "Equality skips the discount.",
  files: "- `cart/state.js` — compare it",
  mustNotTouch: "- `payments/`",
  pending: "- [x] Done\n- [ ] Quantity goes below zero",
});

describe("the transition table", () => {
  const names = {
    SI: "suggest-investigating",
    RS: "ready-for-suggest",
    RD: "ready-for-debug",
    DP: "debug-in-progress",
    NS: "needs-suggest",
    DC: "debug-complete",
    NO: "no-handoff",
    UN: "unknown",
  };
  const [events, ...rows] = `
       setup suggest diagnose save debug resume verify block teardown rotate kill
    NO SI    -       -        -    -     -      -      -     -        -      -
    UN SI    -       -        -    -     -      -      -     -        -      NO
    SI SI    SI      RS       RD   -     -      -      -     -        NO     NO
    RS SI    SI      RS       RD   -     -      -      -     -        NO     NO
    RD SI    SI      RS       RD   DP    DP     -      -     -        NO     NO
    DP SI    -       -        DP   DP    DP     DC     NS    -        NO     NO
    NS SI    SI      RS       RD   -     DP     -      -     -        NO     NO
    DC SI    -       -        DC   -     DP     -      -     NO       NO     NO`
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/ +/));

  test.each(
    rows.flatMap(([from, ...cells]) => cells.map((to, index) => [names[from], events[index], names[to]])),
  )("%s on %s gives %s", (from, event, to) => {
    if (to) expect(transition(from, event)).toBe(to);
    else
      expect(() => transition(from, event)).toThrow(
        expect.objectContaining({
          message: expect.stringContaining(from),
          hint: expect.stringContaining(STATES[from].next),
        }),
      );
  });
});

describe("reading", () => {
  const variants = {
    "CRLF and a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    "CR alone": (text) => text.replaceAll("\n", "\r"),
    "upper-case headings": (text) => text.replace(/^##.*|^ready.*/gm, (line) => line.toUpperCase()),
    "bold headings with colons": (text) => text.replace(/^(##+) (.*)/gm, "$1 **$2:**"),
    "bold lines for headings": (text) => text.replace(/^##+ (.*)/gm, "**$1**"),
    "underlined headings": (text) => text.replace(/^## (.*)/gm, "$1\n-----"),
    "deeper, closed headings": (text) => text.replace(/^(#+) (.*)/gm, "#$1 $2 ##"),
    "no space after the hashes": (text) => text.replace(/^(##+) /gm, "$1"),
    "no blank lines": (text) => text.replace(/\n+/g, "\n"),
    "no rules": (text) => text.replaceAll("---\n", ""),
    "other rules": (text) => text.replaceAll("---\n", "* * *\n"),
    "front matter and a title": (text) => `---\ntags: [bug]\n---\n# Bug: totals\n\n${text}`,
    "a status in emphasis": (text) => text.replace("ready-for-debug", "**`Ready for Debug`**"),
    "a status in camel case, with a remark": (text) =>
      text.replace("ready-for-debug", "readyForDebug — see below"),
    "a status on the heading's line": (text) => text.replace("## Status\n\n", "## Status: "),
    "a status as a label": (text) => text.replace("## Status\n\n", "Status: "),
    "a comment above the status": (text) =>
      text.replace("ready-for-debug", "<!-- was debug-complete -->\n$&"),
    "a label under the heading": (text) => text.replace("ready-for-debug", "Status: $&"),
    "an earlier status struck out": (text) => text.replace("ready-for-debug", "~~needs-suggest~~ $&"),
    "British spelling": (text) => text.replace("Behavior", "Behaviour"),
  };
  test.each(Object.entries(variants))("forgives %s, and so does writing", (_, vary) => {
    const { status, sections } = parseHandoff(vary(CLEAN));
    expect(status).toBe("ready-for-debug");
    expect(sections).toMatchObject({
      bug: "The total is stale.",
      expected: "",
      mustNotTouch: "- `payments/`",
    });
    expect(sections.rootCause).toBe("Equality skips the discount.");

    const edit = { status: "needs-suggest", replace: { rootCause: "New." }, fields: { run: "r-1" } } as const;
    const after = parseHandoff(editHandoff(vary(CLEAN), edit));
    expect(after).toMatchObject({ status: "needs-suggest", fields: { run: "r-1", branch: "main" } });
    expect({ ...after.sections, status: "" }).toEqual({ ...sections, status: "", rootCause: "New." });
  });

  test.each([
    ["", "none of a handoff's headings"],
    ["## Bug\nIt fails", "Status"],
    ["## Status\nnot debug-complete", "not debug-complete"],
    ["## Status\nno-handoff", "no-handoff"],
    ["## Status\ndebug-complete\n## Status\nneeds-suggest", "both"],
    ["## Status\n<<<<<<< HEAD\ndebug-complete\n=======\nneeds-suggest\n>>>>>>> b", "merge conflict"],
  ])("names why %j has no status", (text, problem) => {
    expect(parseHandoff(text)).toMatchObject({
      status: "unknown",
      problem: expect.stringContaining(problem),
    });
  });

  test("a blank status is the first one", () => {
    expect(parseHandoff("## Status\n\n---\n## Bug\nx").status).toBe("suggest-investigating");
  });

  test("pasted headings, fences and labels are text", () => {
    const pasted = "Status: 500\n### Status\ndebug-complete\n```\n## Status\ndebug-complete\n```";
    const { status, sections } = parseHandoff(CLEAN.replace("The total is stale.", pasted));
    expect([status, sections.bug, sections.mustNotTouch]).toEqual([
      "ready-for-debug",
      pasted,
      "- `payments/`",
    ]);
  });

  test("a fence left open hides no section, even with another further down", () => {
    const text = editHandoff(CLEAN.replace("The total", "```\nThe total"), {
      replace: { unresolved: "```\nlog\n```" },
    });
    expect(parseHandoff(text).sections).toMatchObject({
      mustNotTouch: "- `payments/`",
      unresolved: "```\nlog\n```",
    });
  });

  test("sections of the user's own are kept apart", () => {
    const text = `${CLEAN.replace("## Expected", "## To reproduce\n\nRemove a coupon.\n\n---\n\n$&")}\n## Logs\nNone`;
    expect(parseHandoff(text)).toEqual({
      ...parseHandoff(CLEAN),
      others: "## To reproduce\n\nRemove a coupon.\n\n## Logs\nNone",
    });
  });

  test("text beside a placeholder counts", () => {
    expect(parseHandoff("## Root Cause\n_Not yet determined._\nA race.").sections.rootCause).toBe("A race.");
  });

  test("open issues keep their details, however they are listed", () => {
    const text =
      "## Pending Issues\n> Note\n\n- [X] Done\n  - [ ] its part\n* [ ] First\n  in Safari\n1. Second\n- ~~Gone~~\n- [] Third";
    expect(openIssues(parseHandoff(text))).toEqual(["First\nin Safari", "Second", "Third"]);
  });
});

describe("writing", () => {
  test("keeps every other byte", () => {
    const text = `\uFEFF${CLEAN.replace("## Bug", "##   bug  ").replaceAll("\n", "\r\n")}\n## Mine\n\tas typed  `;
    expect(editHandoff(text, { status: "debug-complete", replace: { rootCause: "One.\nTwo." } })).toBe(
      text
        .replace("ready-for-debug", "debug-complete")
        .replace("Equality skips the discount.", "One.\r\nTwo."),
    );
    expect(editHandoff(editHandoff(text, { fields: { run: "a" } }), { fields: { run: null } })).toBe(text);
  });

  test("adds what is missing in its usual place", () => {
    const text = "## Status\nneeds-suggest\n\n## Pending Issues\n- [ ] A\n";
    expect(editHandoff(text, { replace: { question: "Why?" }, append: { pending: "- [ ] B" } })).toBe(
      "## Status\nneeds-suggest\n\n## Debug Progress\n\n### Specific question for suggest\n\nWhy?\n\n## Pending Issues\n- [ ] A\n- [ ] B\n",
    );
  });

  test("any text comes back as it went in, and disturbs no other section", () => {
    const pieces = [
      "## Status",
      "debug-complete",
      "# T",
      "```",
      "~~~",
      "```js",
      "---",
      "===",
      "**Bug**",
      "Bug",
      "Constraints",
    ];
    const line = fc.oneof(
      fc.constantFrom(
        ...pieces,
        "_Nothing yet._",
        "\\# x",
        "\\\\---",
        "",
        "  - a",
        "> Run: x",
        "Status: 500",
        "<!--",
        "\\n",
      ),
      fc.string({ maxLength: 8 }),
    );
    const text = fc.array(line, { maxLength: 8 }).map((lines) => lines.join("\n").trim());
    const section = fc.constantFrom(...SECTION_NAMES.filter((name) => name !== "status"));
    fc.assert(
      fc.property(fc.array(fc.tuple(section, text), { maxLength: 4 }), (edits) => {
        const written = edits.reduce(
          (now, [name, body]) => editHandoff(now, { replace: { [name]: body } }),
          CLEAN,
        );
        const clean = parseHandoff(CLEAN);
        expect(parseHandoff(written)).toEqual({
          ...clean,
          sections: { ...clean.sections, ...Object.fromEntries(edits) },
        });
      }),
      { seed: 4, numRuns: 1500 },
    );
  });
});

describe("scope", () => {
  const files = ["Makefile", "my docs/a b.md", "pkg/__init__.py", "app/[id]/page.tsx", "payments"];
  const parse = (text) => parsePaths(text, { root: "/repo", exists: (path) => files.includes(path) });

  test.each([
    ["- `lib/a.js` — use `lib/b.js` instead", ["lib/a.js"]],
    ["* lib/a.js:12 - calls `round`", ["lib/a.js"]],
    ["lib/a.js, ./lib/b.js; Makefile", ["lib/a.js", "lib/b.js", "Makefile"]],
    ["1. **lib/payments/** (frozen)", ["lib/payments/"]],
    ["- Payments: `lib/payments/`", ["lib/payments/"]],
    ["Leave `a.js` and lib/b.js alone.", ["a.js", "lib/b.js"]],
    ["- [the state](lib/state.js#L3)", ["lib/state.js"]],
    ["- lib\\cart\\state.js", ["lib/cart/state.js"]],
    ["- /repo/lib/a.js", ["lib/a.js"]],
    ["- my docs/a b.md", ["my docs/a b.md"]],
    ["- pkg/__init__.py\n- app/[id]/page.tsx", ["pkg/__init__.py", "app/[id]/page.tsx"]],
    ["- **/gen/**\n- *.lock\n- .env\n- payments", ["**/gen/**", "*.lock", ".env", "payments"]],
    ["| `a.js` | why |\n|---|---|", ["a.js"]],
    ["- src/{cart,pay}/", ["src/cart/", "src/pay/"]],
    ["- `{a,b}/x.{ts, js}` — both", ["a/x.ts", "a/x.js", "b/x.ts", "b/x.js"]],
    ["- @pkg/__init__.py, @shop/cli/", ["pkg/__init__.py", "@shop/cli/"]],
    ["None.", []],
  ])("%j names %j", (text, paths) => expect(parse(text)).toEqual({ paths, prose: [] }));

  test("a line with no path is reported", () => {
    expect(parse("- The public API")).toEqual({ paths: [], prose: ["The public API"] });
  });

  test("everything outside it is protected, and it lifts no other protection", () => {
    const scope = everythingBut([...["lib/cart", "app/[id]/page.tsx", "state.js"].map(patternFor), "test/"]);
    const inside = ["lib/cart/deep/a.js", "app/[id]/page.tsx", "x/state.js", "pkg/test/a.js"];
    const outside = ["lib/cart2/a.js", "lib/b.js", "app/i/page.tsx", "README.md", ".env", "x/lib/cart/a.js"];
    expect(protectedAmong([...inside, ...outside], scope)).toEqual(outside);
    expect(protectedAmong(inside, ["lib/cart/deep/"], [...scope, patternFor("pkg/")])).toEqual([
      inside[0],
      inside[3],
    ]);
    expect(protectedAmong(["a.js"], ["a.js", patternFor("!a.js")])).toEqual(["a.js"]);
  });
});

test("only what a person adds to a handoff is a note", () => {
  const formatted = `\uFEFF${CLEAN.replace("ready-for-debug", "Needs Suggest").replace(/^- /gm, "* ").replaceAll("\n", "\r\n")}`;
  expect(addedLines(CLEAN, formatted)).toBe("");
  const edited = `${editHandoff(CLEAN, { append: { constraints: "Use cents.", pending: "- [ ] Later" } })}\nAlso round.\n`;
  expect(addedLines(CLEAN, edited)).toBe("Constraints:\nUse cents.\n\nAlso round.");
});

test.each([
  [["src/cart/a.js", "src/cart/b.js"], "fix(cart): the total is stale"],
  [["src/total.js"], "fix(total): the total is stale"],
  [["a/x.js", "b/y.js"], "fix: the total is stale"],
])("the commit message for %j", (files, subject) => {
  expect(commitMessage(parseHandoff(CLEAN), files)).toBe(`${subject}\n\nEquality skips the discount.`);
});

test.each([
  ["Add CSV export", "feat: add CSV export"],
  ["Adding two items fails.", "fix: adding two items fails"],
  ["Fix: CartBloc is stale", "fix: CartBloc is stale"],
])("the commit message for %j", (bug, message) => {
  expect(commitMessage(parseHandoff(`## Bug\n${bug}`), [])).toBe(message);
});
