import { expect } from "vitest";
import { openForge } from "../../src/forges/open.js";
import { loadConfig } from "../../src/platform/config/load.js";
import { openRepository } from "../../src/platform/repository.js";
import { collectFeedback } from "../../src/workflows/publish/feedback.js";
import { FORGES, hostOnForge, said, testOn } from "../helpers/forges/forge.js";
import { createWorkspace } from "../helpers/workspace.js";

const APPS = { github: "lint[bot]", gitlab: "service_account_group_1_ab", azure: "Build Service" };
const thread = (...comments) => ({ file: "a.txt", line: 1, resolved: false, comments });

async function withPullRequest(kind) {
  const w = createWorkspace();
  const server = await hostOnForge(w, kind);
  server.skipHttps();
  const pull = server.addPull({ title: "Work", body: "", branch: "main" });
  const collect = async () => {
    const repository = await openRepository(w.root);
    const forge = await openForge(repository, loadConfig(w.root));
    return collectFeedback(repository, forge, { number: pull.number, url: "", repository: forge.url });
  };
  return { server, pull, collect };
}

for (const kind of FORGES) {
  testOn(kind)(
    `${kind}: only writers and the repository's apps are heard, even inside a thread`,
    async () => {
      const { server, pull, collect } = await withPullRequest(kind);
      server.access[APPS[kind]] = "read";
      pull.threads.push(
        thread(said("ana", "Document this."), said("reader", "Unwanted reply.")),
        thread(said(APPS[kind], "Line too long.")),
        thread(said("stranger", "Unwanted idea."), said("ana", "Agreed.")),
      );
      pull.remarks.push(said("stranger", "Unwanted comment."));
      if (kind !== "azure") pull.verdicts.push({ author: "reader" });

      const { message, warnings } = await collect();

      expect(message).toMatch(/Document this.*Line too long.*Left out by cst.*Agreed/s);
      expect(message).not.toMatch(/Unwanted|reader|stranger/);
      expect(warnings).toEqual([expect.stringMatching(/^Left out \d comments by reader, stranger: /)]);
    },
  );
}

testOn("github")(
  "a flood of replies hides no writer's, and a person is not the app of that name",
  async () => {
    const { server, pull, collect } = await withPullRequest("github");
    server.access.lint = "none";
    const flood = Array(120).fill(said("lint", "Unwanted."));
    pull.threads.push(
      thread(said("ana", "First."), ...flood, said("ana", "Last."), said("lint[bot]", "App.")),
    );
    const { message } = await collect();
    expect(message).toMatch(/First.*Last.*App/s);
    expect(message).not.toContain("Unwanted");
  },
);

testOn("github")("a login that may not ask for permissions still hears reviewers who may push", async () => {
  const { server, pull, collect } = await withPullRequest("github");
  server.access.dev = "read";
  pull.threads.push(thread(said("ana", "Document this."), said("reader", "Unwanted reply.")));
  pull.remarks.push(said("ben", "Unwanted, for all we know."));
  const { message, unchecked } = await collect();
  expect(message).toContain("Document this.");
  expect(message).not.toContain("Unwanted");
  expect(unchecked.message).toMatch(/^Left out 1 comment by ben, .*could not be checked/);
});

testOn("gitlab")("internal notes, and a person with a bot's name, give no feedback", async () => {
  const { server, pull, collect } = await withPullRequest("gitlab");
  server.access.project_1_bot = "read";
  const internal = { ...said("ana", "The customer is Initech."), internal: true };
  pull.threads.push(thread(internal), thread(said("project_1_bot", "Unwanted.")));
  pull.remarks.push(internal);
  const { message, warnings } = await collect();
  expect(message).toBeUndefined();
  expect(warnings.join()).toMatch(/by project_1_bot.*2 internal notes/);
});
