import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { testOn } from "../../helpers/forges/forge.js";
import { forgeScenario } from "../../helpers/forges/scenario.js";

testOn("github")("a very large file is not pushed", async () => {
  const w = await forgeScenario("github");
  const { worktree } = (await w.cstJson(["sandbox", "create", "dump", "--no-setup"])).json;
  truncateSync(join(worktree, "add.js"), 51 * 2 ** 20);
  w.git("-C", worktree, "commit", "-qam", "Grow");

  expect((await w.cstJson(["sandbox", "pr", "dump"])).json.error.code).toBe("large-files");
  expect(w.forge.branches()).toEqual(["main"]);
});
