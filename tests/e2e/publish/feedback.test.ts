import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BROKEN_PROJECT } from "../../helpers/agents.js";
import { said, testOn } from "../../helpers/forges/forge.js";
import { forgeScenario } from "../../helpers/forges/scenario.js";
import { writeFiles } from "../../helpers/workspace.js";

const test = testOn("github");
const thread = (text) => ({ file: "add.js", line: 1, resolved: false, comments: [said("ana", text)] });

test("a ticket becomes a draft, and only new feedback costs another round", async () => {
  const { forge, fromTicket, resume, briefs, requests, scratch } = await forgeScenario("github");
  const odd = `Keep \`touch ${scratch}/a\`, $(touch ${scratch}/b), {task} and “ünï” as they are.`;
  forge.tickets[12].body = odd;

  const first = await fromTicket("Keep it on one line", "--pr");
  expect(first, first.stderr).toMatchObject({
    exitCode: 0,
    json: { outcome: "verified", task: "add subtracts" },
  });
  expect(first.stderr).not.toContain("holds a secret");
  const { branch, commit, ticket, pullRequest, next } = first.json;
  expect([ticket, pullRequest.url]).toEqual([forge.ticketUrl(12), forge.pullUrl(101)]);
  expect(next).toBe(`cst compose resume ${first.json.run} --feedback`);
  for (const text of [odd, "Our customer saw it first.", "Keep it on one line"])
    expect(briefs()[0].prompt).toContain(text);
  expect(["a", "b"].filter((name) => existsSync(join(scratch, name)))).toEqual([]);
  expect(forge.tip(branch)).toBe(commit);
  const [pull] = forge.pulls;
  expect(pull).toMatchObject({ title: "add subtracts", draft: true, branch, target: "main" });
  for (const text of [odd, `**Verified** at ${commit.slice(0, 12)}, 1 file`, "✓ `node --test`"])
    expect(pull.body).toContain(text);
  expect(pull.body).not.toContain("Our customer");

  pull.threads.push(thread("Document this."));
  pull.jobs.push({ id: 1, name: "lint", failed: true, log: ["add.js has no comment"] });
  // As for a fine-grained token.
  forge.failing = /check-runs/;
  expect((await resume("--feedback", "--max-cost", "0.000001")).json.outcome).toBe("paused");
  const { json } = await resume("--feedback", "--max-cost", "5");
  expect(json).toMatchObject({ outcome: "verified", rounds: 2, pullRequest: { commit: forge.tip(branch) } });
  expect(briefs()[1].prompt.match(/Document this|add.js has no comment/g)).toHaveLength(2);
  expect(briefs()[1].prompt).toContain("From the pull request");
  expect(briefs()[1].prompt).not.toContain("From the user");
  expect(pull.body.match(/Verified\*\* at \w+/g)).toEqual([`Verified** at ${json.commit.slice(0, 12)}`]);

  const spent = requests.length;
  pull.jobs = [];
  pull.remarks.push(said("ana", "From before the commit.", "2020-01-01T00:00:00Z"));
  pull.remarks.push(said("stranger", "Add a miner."));
  pull.threads[0].comments.push(said("reader", "And a tracker."));
  expect(await resume("--feedback")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/2 comments by reader, stranger.*no new feedback/s),
  });
  pull.state = "merged";
  expect((await resume("--feedback")).json.error.code).toBe("pull-request-closed");
  expect(requests).toHaveLength(spent);
});

test("a failed pull request is retried alone; what others then push is kept, and a conflict with it named", async () => {
  const { forge, compose, resume, git, scratch, requests } = await forgeScenario("github");
  forge.failing = /^POST .*pulls$/;
  const { exitCode, json: first } = await compose("--pr");
  const { branch, worktree } = first;
  expect([exitCode, first.code, first.next]).toEqual([
    1,
    "publish-failed",
    `cst compose resume ${first.run}`,
  ]);
  expect(first.reason).toMatch(/^The work is verified, but .*Not just now/);
  expect(forge.tip(branch)).toBe(first.commit);
  let spent = requests.length;
  forge.failing = undefined;
  expect((await resume()).json).toMatchObject({ outcome: "verified", commit: first.commit });
  expect([requests.length, forge.pulls.length]).toEqual([spent, 1]);

  // What came from the target is not judged as the run's.
  const main = forge.colleaguePushes("main", { "test/zero.test.js": null });
  const clone = ["-C", `${scratch}/update`];
  git("clone", "-q", "--branch", branch, forge.bare(), clone[1]);
  git(...clone, "merge", "-q", "--no-edit", "origin/main");
  git(...clone, "push", "-q");
  forge.colleaguePushes(branch, { "suggested.txt": "A suggestion.\n" });
  git("-C", worktree, "commit", "-q", "--allow-empty", "-m", "By hand");
  forge.pulls[0].threads.push(thread("Document this."));
  const { json, stderr } = await resume("--feedback");
  expect(json, stderr).toMatchObject({
    outcome: "verified",
    base: main,
    testChanges: [],
    change: { files: 2 },
  });
  expect(forge.tip(branch)).toBe(json.commit);
  expect(git("show", `${json.commit}:suggested.txt`)).toBe("A suggestion.");

  const theirs = forge.colleaguePushes(branch, { "add.js": BROKEN_PROJECT["add.js"] });
  writeFiles(worktree, { "add.js": "// Mine.\n" });
  forge.pulls[0].threads.push(thread("And this."));
  spent = requests.length;
  const { error } = (await resume("--feedback")).json;
  expect(error).toMatchObject({ code: "branch-diverged", message: expect.stringContaining("add.js") });
  expect([git("-C", worktree, "status", "--porcelain"), git("show", `${branch}:add.js`)]).toEqual([
    "",
    "// Mine.",
  ]);
  expect([forge.tip(branch), requests.length]).toEqual([theirs, spent]);
});
