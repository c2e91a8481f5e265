import { join } from "node:path";
import { expect } from "vitest";
import { answer } from "../../../src/claude/scripted-model.js";
import { blocked, CHECK, done, FIXED, write } from "../../helpers/agents.js";
import { testOn } from "../../helpers/forges/forge.js";
import { BY_SHELL, forgeScenario } from "../../helpers/forges/scenario.js";

const test = testOn("github");
const TICKET = { title: "Initech is overcharged", body: "Initech may sue.", comments: [] };

/** All that the forge has been given. */
const published = (forge, git) =>
  JSON.stringify([forge.pulls, forge.branches(), git("-C", forge.bare(), "log", "--all")]);

test("an issue moved to a private repository reaches the model, and nothing that others can read", async () => {
  const findings = [{ severity: "nit", text: "Tell Initech." }];
  const { forge, cst, git, briefs, scratch, root } = await forgeScenario("github", {
    developer: [
      [blocked("How much does Initech pay?")],
      [...write("add.js", FIXED), done("Initech pays less.")],
    ],
    reviewer: [[[answer({ verdict: "approve", summary: "Initech is right.", findings })]]],
  });
  forge.addRepository("acme/support");
  forge.tickets[13] = { ...TICKET, movedTo: "acme/support" };
  const inCi = (args, cwd = root) => cst(["compose", ...args], { cwd, env: { CI: "true" } });

  const preview = await inCi(["--issue", "13", ...CHECK, "--dry-run"]);
  expect([preview.exitCode, preview.stdout + preview.stderr]).toEqual([
    0,
    expect.not.stringMatching(/initech/i),
  ]);
  const first = await inCi(["--issue", "13", "Keep it short", ...CHECK, "--json"]);
  expect(JSON.parse(first.stdout)).toMatchObject({ outcome: "blocked", task: "Confidential issue 13" });
  expect(first.stdout + first.stderr).not.toMatch(/initech/i);

  // The artifact of that job, taken up in another clone.
  const [bundle, clone] = [join(scratch, "run.bundle"), join(scratch, "clone")];
  await inCi(["save", "--out", bundle]);
  git("clone", "-q", forge.bare(), clone);
  git("-C", clone, "remote", "set-url", "origin", forge.url());
  git("-C", clone, "fetch", "-q", bundle, "refs/cst/saved/*:refs/peek/saved/*");
  const saved = git("-C", clone, "for-each-ref", "--format=%(refname)", "refs/peek");
  expect(git("-C", clone, "show", `${saved}:state.json`)).not.toMatch(/initech/i);
  await inCi(["load", "--trust", bundle], clone);

  const second = await cst(["compose", "resume", "--message", "Five.", "--pr", "--json"], { cwd: clone });
  expect(JSON.parse(second.stdout), second.stderr).toMatchObject({
    outcome: "verified",
    summary: "Initech pays less.",
  });
  for (const text of ["Initech may sue.", "Keep it short"]) expect(briefs()[1].prompt).toContain(text);
  expect(forge.pulls).toMatchObject([
    { title: "Confidential issue 13", body: expect.stringContaining("**Verified**") },
  ]);
  expect(published(forge, git)).not.toMatch(/initech|support/i);
});

test("work that was begun before its ticket became private is not pushed with the ticket's words", async () => {
  const { forge, fromTicket, resume, cstJson, git } = await forgeScenario("github");
  forge.tickets[12] = { ...TICKET };
  const { run, base, worktree } = (await fromTicket(...BY_SHELL)).json;
  expect(run).toContain("initech");
  forge.addRepository("acme/support");
  forge.tickets[12].movedTo = "acme/support";

  const refused = (await resume("--pr")).json;
  expect([refused.code, forge.branches()]).toEqual(["publish-failed", ["main"]]);
  expect(refused.hint).toContain(`git reset --soft ${base.slice(0, 12)}`);

  git("-C", worktree, "reset", "--soft", base);
  git("-C", worktree, "commit", "-qm", "Add a comment");
  expect((await cstJson(["sandbox", "pr", run])).exitCode).toBe(0);
  expect(forge.pulls).toMatchObject([{ title: "Issue 12" }]);
  expect(published(forge, git)).not.toMatch(/initech/i);
});
