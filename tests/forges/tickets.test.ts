import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { requestIn, withTicket } from "../../src/workflows/publish/ticket.js";
import { FORGES, hostOnForge, said, testOn } from "../helpers/forges/forge.js";
import { githubToken } from "../helpers/secrets.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";

async function withIssue(kind, ticket) {
  const workspace = createWorkspace();
  const forge = await hostOnForge(workspace, kind);
  forge.tickets[12] = { title: "Totals are off", body: "Round them.", comments: [], ...ticket };
  return { ...workspace, forge, read: (issue = "12") => withTicket(workspace, { issue, task: "" }) };
}

describe.each(FORGES)("%s", (kind) => {
  testOn(kind)(
    "a long discussion is read to its end, and its latest comments are kept in order",
    async () => {
      const comments = Array.from({ length: 150 }, (_, index) =>
        said("ana", `Note ${index + 1} ${"x".repeat(500)}`),
      );
      const { forge, read } = await withIssue(kind, {
        comments,
        body: "Round them.\r\n## Comments\r\nTo cents.",
      });
      const { task } = await read(forge.ticketUrl(12));
      const kept = [...task.matchAll(/^> Note (\d+)/gm)].map(([, number]) => Number(number));
      expect(kept.length).toBeGreaterThan(100);
      expect(kept).toEqual(kept.map((_, index) => 151 - kept.length + index));
      expect(task).toContain(`${150 - kept.length} earlier comments left out.`);
      expect(requestIn(task)).toBe("Round them.\n## Comments\nTo cents.");
    },
  );

  testOn(kind)("a ticket that does not exist is named", async () => {
    const { read } = await withIssue(kind);
    await expect(read("13")).rejects.toMatchObject({ code: "forge-not-found", exitCode: 2 });
  });
});

testOn("github")("a pull request is no ticket, an outsider is marked, and a key is taken out", async () => {
  const ticket = { title: `${githubToken()} leaks`, body: "", comments: [said("stranger", "Me too.")] };
  const { forge, read } = await withIssue("github", ticket);
  forge.addPull({ title: "Other", body: "", branch: "main" });
  await expect(read("101")).rejects.toMatchObject({ code: "not-a-ticket" });
  const request = await read();
  expect(request.task).toContain("stranger (outside the project)");
  expect(JSON.stringify(request)).not.toContain(githubToken());
});

testOn("gitlab")("a confidential issue's words stay out of the branch and the description", async () => {
  const { read, cstJson, git } = await withIssue("gitlab", { confidential: true });
  expect((await read()).subject).toMatch(/^Confidential issue 12\n/);
  const { worktree } = (await cstJson(["sandbox", "create", "fix", "--no-setup"])).json;
  git("-C", worktree, "commit", "-q", "--allow-empty", "-m", "Round them");
  const { title, body } = (await cstJson(["sandbox", "pr", "fix", "--issue", "12", "--dry-run"])).json;
  expect(title).toBe("Confidential issue 12");
  expect(body).not.toMatch(/Totals|Round/);
});

testOn("azure")("a work item's fields follow the user's and the repository's mapping", async () => {
  const { read, home, write } = await withIssue("azure", {
    body: '<div>Round <b>order_total</b>&nbsp;when a &lt; b:</div><ul><li>see <a href="https://example.com/x">this</a></li></ul>',
    fields: {
      "System.AssignedTo": { displayName: "Ana", uniqueName: "ana@example.com" },
      "System.Rev": 4711,
      "Microsoft.VSTS.Common.Priority": 2,
      "Microsoft.VSTS.TCM.ReproSteps": "<ol><li>Order</li></ol>",
      "Custom.CostCentre": "skipped",
      "Custom.InternalNote": "skipped",
      "Custom.RolloutPlan": "Slowly",
      WEF_1_Column: "skipped",
    },
  });
  const metadataFields = [
    { label: "Priority", fieldRef: "Microsoft.VSTS.Common.Priority", category: "template" },
  ];
  writeFiles(home, {
    ".cst/config.json": { adoFields: { metadataFields, skipPrefixes: ["Custom.Internal"] } },
  });
  const contentFields = [{ label: "To reproduce", fieldRef: "Microsoft.VSTS.TCM.ReproSteps" }];
  write({
    ".cst/config.json": { adoFields: { contentFields, skipFields: { custom: ["Custom.CostCentre"] } } },
  });

  const { task } = await read();
  expect(task).toContain("- Type: Bug\n- State: Active\n- Assigned: Ana\n- Priority: 2\n");
  expect(task).toContain("> Round **order_total** when a < b:");
  expect(task).toContain("> - see [this](https://example.com/x)");
  expect(task).toContain("## To reproduce\n\n> 1. Order\n\n## Rollout Plan\n\n> Slowly");
  expect(task).not.toMatch(/skipped|Rev\b|ana@/);
});

test("the request is found in a ticket's task that an earlier version stored", () => {
  const plan = "../fixtures/stored/v1/files/project/dot-git/cst/runs/published/plan.json";
  const { task } = JSON.parse(readFileSync(new URL(plan, import.meta.url), "utf8"));
  expect(requestIn(task)).toBe("It should add.");
});
