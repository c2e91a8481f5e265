import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { said, testOn } from "../../helpers/forges/forge.js";
import { forgeScenario } from "../../helpers/forges/scenario.js";
import { writeFiles } from "../../helpers/workspace.js";

testOn("github")("commits that were pushed to a pull request overwrite no ignored file", async () => {
  const w = await forgeScenario("github", undefined, { ".gitignore": "*.csv\n" });
  const { worktree, branch, commit } = (await w.fromTicket("--pr")).json;
  const results = () => readFileSync(join(worktree, "results.csv"), "utf8");
  writeFiles(worktree, { "results.csv": "mine" });
  w.forge.colleaguePushes(branch, { ".gitignore": "", "results.csv": "theirs" });
  const spent = w.requests.length;
  w.forge.pulls[0].threads.push({
    file: "add.js",
    line: 1,
    resolved: false,
    comments: [said("ana", "Document this.")],
  });

  expect((await w.resume("--feedback")).json.error).toMatchObject({
    code: "checkout-overlap",
    message: expect.stringContaining("results.csv"),
  });
  expect([results(), w.git("rev-parse", branch), w.requests.length]).toEqual(["mine", commit, spent]);

  writeFiles(worktree, { "results.csv": null });
  expect([(await w.resume("--feedback")).json.outcome, results()]).toEqual(["verified", "theirs"]);
});
