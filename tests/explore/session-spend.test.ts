import { expect, test } from "vitest";
import { sessionSpend } from "../../src/explore/ledger/session-spend.js";
import { claudeFolderWith, response } from "../helpers/ledger.js";

test("an attended session's budget counts a model without a price at a stand-in, or at the user's price", () => {
  const roots = [
    claudeFolderWith({ "s1.jsonl": [response("a", { model: "acme-large", output: 100 })] }).root,
  ];

  expect(sessionSpend("s1", { roots })).toMatchObject({ costUsd: 0.006, unpricedModels: ["acme-large"] });
  expect(
    sessionSpend("s1", { roots, model: "asked", prices: { asked: { input: 1, output: 0 } } }),
  ).toMatchObject({
    costUsd: 0.001,
    unpricedModels: [],
  });
});
