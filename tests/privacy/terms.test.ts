import { expect, test } from "vitest";
import { openRepository } from "../../src/platform/repository.js";
import { listedTerms } from "../../src/privacy/terms.js";
import { createWorkspace } from "../helpers/workspace.js";

test("a name that was listed on the main branch holds on an older one, until it is removed", async () => {
  const w = createWorkspace();
  const repository = await openRepository(w.root);
  w.git("branch", "older");
  w.commit({ ".cst/config.json": { privacy: { terms: ["Zanzibar"] } } });

  w.git("checkout", "-q", "older");
  expect(listedTerms(repository)).toEqual(["Zanzibar"]);

  w.git("checkout", "-q", "main");
  w.write({ ".cst/config.json": {} });
  expect(listedTerms(repository)).toEqual([]);
});
