import { expect, test } from "vitest";
import { onWarning } from "../../src/platform/warn.js";
import { isShared } from "../../src/workflows/publish/audience.js";
import { withTicket } from "../../src/workflows/publish/ticket.js";
import { hostOnForge, said, testOn } from "../helpers/forges/forge.js";
import { createWorkspace } from "../helpers/workspace.js";

const TITLE = "Initech is overcharged";

async function withIssue(kind) {
  const workspace = createWorkspace();
  const forge = await hostOnForge(workspace, kind);
  const ticket = { title: TITLE, body: "Round them.", comments: [] };
  forge.tickets[12] = ticket;
  const read = (issue = "12") => withTicket(workspace, { issue, task: "" });
  const named = async (issue) => (await read(issue)).subject.split("\n")[0];
  return { ...workspace, forge, ticket, read, named };
}

testOn("github")("an issue that is moved or elsewhere names the work only if it is public", async () => {
  const { forge, ticket, named } = await withIssue("github");
  forge.addRepository("acme/support");
  const elsewhere = `${forge.origin}/acme/support/issues/12`;
  expect([await named(), await named(elsewhere)]).toEqual([TITLE, "Issue 12"]);
  ticket.movedTo = "acme/support";
  expect(await named()).toBe("Confidential issue 12");
  forge.visibility["acme/support"] = "internal";
  expect(await named()).toBe("Confidential issue 12");
  forge.visibility["acme/support"] = "public";
  expect(await named()).toBe(TITLE);
});

testOn("gitlab")(
  "issues for members are private in a public project, and internal notes are not read",
  async () => {
    const { forge, ticket, read, named } = await withIssue("gitlab");
    forge.issuesAccessLevel = "private";
    expect(await named()).toBe(TITLE);
    forge.visibility["acme/shop"] = "public";
    ticket.comments.push({ ...said("ana", "They may sue."), internal: true }, said("ben", "Use cents."));
    const warnings = [];
    const stop = onWarning((warning) => warnings.push(warning));
    const { subject, task } = await read().finally(stop);
    expect(subject).toMatch(/^Confidential issue 12\n/);
    expect(task).toContain("Use cents.");
    expect(task).not.toContain("sue.");
    expect(warnings).toEqual([expect.stringContaining("Left out 1 internal note")]);
  },
);

const place = (path, site = "https://git.example.com", kind = "github") => ({ kind, site, path });
const shop = place("acme/shop");
const board = place("Web Shop/shop", "https://dev.azure.com/org", "azure");
const item = (project) => ({ ...board, path: "", url: `${board.site}/${project}/_workitems/edit/12` });

test.each([
  ["the same repository", shop, shop, shop, true],
  ["a private ticket and a fork", shop, shop, place("dev/shop"), false],
  ["a private fork's ticket, for the parent", place("dev/shop"), shop, place("dev/shop"), false],
  ["a public ticket and a fork", { ...shop, public: true }, shop, place("dev/shop"), true],
  ["public, but on a company's own server", { ...shop, public: true }, board, board, false],
  ["public to the world", { ...place("a/b", "https://github.com"), public: true }, shop, shop, true],
  ["a work item of the same project", item("web%20shop"), board, board, true],
  ["a work item of another project", item("Legal"), board, board, false],
  ["a work item, for a repository on GitHub", item("Web%20Shop"), shop, shop, false],
  ["a repository with no forge", shop, undefined, undefined, false],
])("whether the readers share the ticket: %s", (_, ticket, base, head, expected) => {
  expect(isShared(ticket, base && { base, head })).toBe(expected);
});
