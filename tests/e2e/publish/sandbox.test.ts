import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { FIXED, WRONG, write } from "../../helpers/agents.js";
import { testOn } from "../../helpers/forges/forge.js";
import { BY_SHELL, forgeScenario } from "../../helpers/forges/scenario.js";
import { writeFiles } from "../../helpers/workspace.js";

const test = testOn("github");

/** A sandbox named login, with one commit made by hand. */
async function byHand(kind) {
  const project = await forgeScenario(kind);
  const { worktree } = (await project.cstJson(["sandbox", "create", "login", "--no-setup"])).json;
  const edit = (content, message) => {
    writeFiles(worktree, { "add.js": content });
    project.git("-C", worktree, "commit", "-qam", message);
  };
  edit(FIXED, "Make add add");
  return {
    ...project,
    worktree,
    edit,
    pr: (...args) => project.cstJson(["sandbox", "pr", "login", ...args]),
  };
}

test("work by hand is published as not verified, and updated in place but never by force", async () => {
  const { forge, pr, edit, worktree, git, home } = await byHand("github");
  writeFiles(home, { "diary.txt": "Dear diary" });
  writeFiles(worktree, { "later.txt": "", ".cst/work/.gitignore": "*\n" });
  symlinkSync(join(home, "diary.txt"), join(worktree, ".cst/work/spec.md"));
  git("config", "push.followTags", "true");
  git("tag", "-am", "Mine", "mine");

  const dry = await pr("--dry-run");
  expect(dry.json).toMatchObject({ pushed: false, title: "Make add add" });
  expect(dry.stderr).toContain("Left out, uncommitted: later.txt");
  expect(forge.branches()).toEqual(["main"]);
  expect((await pr()).json).toMatchObject({ created: true, url: forge.pullUrl(101) });
  expect(forge.pulls[0].body).toContain("**Not verified.**");
  expect(forge.pulls[0].body).not.toContain("diary");
  expect(git("-C", forge.bare(), "tag")).toBe("");

  edit(`${FIXED}\n`, "Add a line");
  expect((await pr("--title", "Better")).json).toMatchObject({ created: false, number: 101 });
  expect(forge.pulls).toMatchObject([{ title: "Better", body: expect.stringContaining("Add a line") }]);
  forge.pulls[0].state = "merged";
  expect((await pr()).json.error.code).toBe("nothing-to-publish");
  forge.pulls[0].state = "closed";
  expect((await pr()).json).toMatchObject({ created: true, number: 102 });

  const theirs = forge.colleaguePushes("cst/login", { "theirs.txt": "Theirs.\n" });
  edit(WRONG, "Mine");
  expect((await pr()).json.error.code).toBe("branch-diverged");
  expect(forge.tip("cst/login")).toBe(theirs);
});

test("it finishes a run that lacked only its pull request", async () => {
  const { forge, compose, cstJson } = await forgeScenario("github");
  forge.failing = /^POST .*pulls$/;
  await compose("--name", "login", "--pr", ...BY_SHELL);
  forge.failing = undefined;
  expect((await cstJson(["sandbox", "pr", "login"])).json.body).toContain("**Done**");
  expect((await cstJson(["compose", "show"])).json.outcome).toBe("done");
});

test("a later run without checks hides a failure neither from publishing nor from merging", async () => {
  const { compose, cstJson } = await forgeScenario("github", {
    developer: [write("add.js", WRONG), write("add.js", FIXED)],
  });
  await compose("--name", "login", "--max-iterations", "1");
  expect((await cstJson(["sandbox", "start", "login", "Again", "--role", "developer"])).json.outcome).toBe(
    "done",
  );

  expect((await cstJson(["sandbox", "pr", "login"])).json.error.code).toBe("run-unfinished");
  expect((await cstJson(["sandbox", "merge", "login"])).json.code).toBe("run-unfinished");
});

describe.each(["github", "gitlab"])("a fork on %s", (kind) => {
  testOn(kind)("gets the pull request itself, unless config names its parent", async () => {
    const { forge, pr, git, write } = await byHand(kind);
    git("remote", "rename", "origin", "upstream");
    git("remote", "add", "origin", forge.addRepository("dev/shop"));
    forge.skipHttps("dev/shop");
    await pr();
    expect(forge.pulls).toMatchObject([{ from: "dev/shop", to: "dev/shop" }]);
    forge.pulls[0].state = "closed";

    write({ ".cst/config.json": { forge: { remote: "upstream" } } });
    await pr("--issue", "12");
    expect(forge.pulls[1]).toMatchObject({ from: "dev/shop", to: "acme/shop", title: "add subtracts" });
    expect(forge.branches()).toEqual(["main"]);
  });
});
