// A scenario prepares a state, then has `legs`: what the user sets out to do, in order. A leg has the
// command that begins it, the one to type `after` a kill, and says when it is `over`.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { editsKept, passesCheck, USER_FILES } from "./invariants.js";
import { editsIn } from "./model.js";

const TASK = "Add the missing fix";
const HANDOFF = ".cst/work/handoff.md";
const RESUME = ["compose", "resume"];

const PROJECT = {
  ".cst/config.json": JSON.stringify({ checks: ["sh check.sh"] }),
  // It leaves a process behind, as test suites do.
  "check.sh": '[ "$1" = alone ] || sleep 900 >/dev/null 2>&1 &\ngrep -qs "is whole" fix-*.txt\n',
  "notes.txt": "committed\n",
  ".cst/compositions/steps.yaml": `steps:
  - role: architect
    produces: [spec.md]
  - run: sleep 900 >/dev/null 2>&1 & echo made > made.txt
  - ralph
  - check: test -s made.txt
`,
};

function project(stage, files = {}) {
  stage.commit({ ...PROJECT, ...files });
}

export function addUserWork(stage) {
  stage.write(USER_FILES);
  stage.git("add", "staged.txt");
}

async function must(stage, ...args) {
  const { exitCode, json, stderr } = await stage.cst(args);
  assert.equal(exitCode, 0, `cst ${args.join(" ")}: ${stderr}`);
  return json;
}

const refs = (stage, ...patterns) =>
  stage
    .git("for-each-ref", "--format=%(refname)", ...patterns)
    .split("\n")
    .filter(Boolean);
const isVerified = ({ exitCode, json }) => exitCode === 0 && json.outcome === "verified";

function composing(script, flags = [], over = isVerified) {
  return {
    script,
    usesModel: true,
    prepare: project,
    legs: [{ begin: ["compose", TASK, "--name", "work", ...flags], after: RESUME, over }],
    finally(stage, model, { json }) {
      assert.equal(stage.git("rev-list", "--count", "main"), "1", "main moved");
      assert.equal(refs(stage, "refs/heads/cst").length, 1, "the task was started twice");
      editsKept(stage, model, [json.branch]);
    },
  };
}

/** A merge that could not remove its sandbox says so, and the user does it. */
const TIDY = {
  when: ({ json }) => json.keptBecause || json.landed?.includes("Kept:"),
  begin: (stage) => [
    "sandbox",
    "remove",
    readdirSync(join(stage.root, ".git/cst/sandboxes"))[0].split(".")[0],
  ],
  over: ({ exitCode }) => exitCode === 0,
};

/** The fix is on main once, with nothing of it left half applied, and its sandbox is gone. */
function landed(stage, model) {
  editsKept(stage, model, ["main"]);
  passesCheck(stage, "main");
  assert.equal(stage.git("status", "--porcelain", "--", "fix-*", "later.txt"), "");
  assert.equal(stage.git("show", "main:later.txt"), "later");
  assert.equal(stage.git("rev-list", "--count", "--first-parent", "main"), "3", "not landed exactly once");
  assert.deepEqual([stage.worktrees(), refs(stage, "refs/heads/cst")], [[], []], "the sandbox is left");
}

function tearingDown(isDirty, checkFix) {
  return {
    script: {},
    async prepare(stage) {
      project(stage);
      // A fix that builds on uncommitted work is applied; any other is merged.
      if (isDirty) addUserWork(stage);
      await must(stage, "handoff", "setup", "--bug", "The fix is missing", "--files", "fix-1.txt");
      const text = readFileSync(join(stage.root, HANDOFF), "utf8");
      stage.write({
        [HANDOFF]: text.replace(/^## Root Cause\n[^#]*/m, "## Root Cause\n\nNobody wrote it.\n\n"),
      });
      await must(stage, "handoff", "save");
      await must(stage, "handoff", "debug");
      stage.commit({ "later.txt": "later\n" });
    },
    legs: [
      {
        begin: ["handoff", "teardown", "--merge"],
        over: ({ json }, stage) => json && !existsSync(join(stage.root, HANDOFF)),
      },
      TIDY,
    ],
    finally(stage, model) {
      checkFix(stage, model);
      const archive = join(stage.root, ".git/cst/archive/handoffs");
      const completed = readdirSync(archive).filter((name) => /_completed_.*\.md$/.test(name));
      assert.equal(completed.length, 1, "the handoff was not archived exactly once");
      assert.match(readFileSync(join(archive, completed[0]), "utf8"), /Nobody wrote it/);
      const skills = readdirSync(join(stage.root, ".cst/skills")).filter((name) => name.endsWith(".md"));
      assert.equal(skills.length, 1, "the lesson was not written exactly once");
    },
  };
}

export const SCENARIOS = {
  "one-round": composing({}),
  // The first round fails the check, and the second the review.
  rounds: composing({ goals: ["draft", "fix", "polish"], wants: "polish" }),
  steps: composing({ shell: true }, ["-c", "steps"]),
  refused: composing({ wants: "impossible" }, ["--max-iterations", "1"], ({ json }) =>
    ["round-limit", "stalled"].includes(json?.code),
  ),
  batch: {
    script: {},
    usesModel: true,
    prepare: (stage) => project(stage, { "tasks.md": `- [ ] ${TASK}\n- [ ] Add another fix\n` }),
    legs: [
      {
        begin: ["compose", "--batch", "tasks.md", "--jobs", "2"],
        over: ({ exitCode, json }) => exitCode === 0 && json.every(({ outcome }) => outcome === "verified"),
      },
    ],
    finally(stage, model, { json }) {
      const branches = json.map(({ branch }) => branch);
      assert.equal(refs(stage, "refs/heads/cst").length, 2, "a task was started twice");
      assert.equal(stage.git("rev-list", "--count", "main"), "1", "main moved");
      editsKept(stage, model, branches);
    },
  },
  rewind: {
    script: { goals: ["draft", "fix"] },
    async prepare(stage) {
      project(stage);
      const { worktree } = await must(stage, "compose", TASK, "--name", "work");
      stage.write({ "hand-1.txt": "hand-1.txt is whole\n" }, worktree);
    },
    legs: [
      {
        begin: ["compose", "rewind", "--round", "2"],
        over: ({ json }) => json?.code === "rewound" || /has no round 2/.test(json?.error?.message),
      },
      { begin: RESUME, over: isVerified },
    ],
    finally(stage, model, { json }) {
      editsKept(stage, model, [json.branch, ...refs(stage, "refs/cst/undone")]);
      assert.equal(
        stage.git("show", `${json.branch}:hand-1.txt`),
        "hand-1.txt is whole",
        "the user's edit went",
      );
    },
  },
  merge: {
    script: {},
    async prepare(stage) {
      project(stage);
      await must(stage, "compose", TASK, "--name", "work");
      stage.commit({ "later.txt": "later\n" });
    },
    legs: [
      {
        begin: ["sandbox", "merge", "work"],
        over: ({ json }) =>
          json?.outcome === "merged" || /merged into main and removed/.test(json?.error?.message),
      },
      TIDY,
    ],
    finally: landed,
  },
  teardown: tearingDown(false, landed),
  "teardown-dirty": tearingDown(true, (stage, model) => {
    assert.deepEqual(editsIn(stage.root), [...new Set(model.seen.edits)], "the fix was not applied");
    assert.equal(stage.git("rev-list", "--count", "main"), "2", "main moved");
  }),
};
