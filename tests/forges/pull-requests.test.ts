import { describe, expect } from "vitest";
import { openForge } from "../../src/forges/open.js";
import { loadConfig } from "../../src/platform/config/load.js";
import { draftPullRequest } from "../../src/workflows/publish/draft.js";
import { collectFeedback } from "../../src/workflows/publish/feedback.js";
import { publish } from "../../src/workflows/publish/publish.js";
import { FORGES, hostOnForge, said, testOn } from "../helpers/forges/forge.js";
import { sandboxProject } from "../helpers/sandboxes.js";
import { writeFiles } from "../helpers/workspace.js";

const ODD = "Keep `id`, $(id), {task} and “ünï” as they are.";
const BOTS = { github: "cover[bot]", gitlab: "service_account_group_1_ab" };

async function hosted(kind) {
  const w = await sandboxProject();
  const server = await hostOnForge(w, kind);
  return { ...w, server, open: () => openForge(w.repository, loadConfig(w.root)) };
}

describe.each(FORGES)("%s", (kind) => {
  testOn(kind)("a draft is opened, gives its feedback, and is found again and updated", async () => {
    const { server, open, repository, add, home } = await hosted(kind);
    const forge = await open();
    const sandbox = await add("login", { "a.txt": "two\n" });
    sandbox.write({ ".cst/work/spec.md": "A step of the plan 🙂\n".repeat(3000) });
    writeFiles(home, { "diary.txt": "Dear diary" });
    const draft = (commit, number, task) => {
      server.tickets[number] = { title: "Log in", body: "", comments: [] };
      const ticket = { ...forge.base, number, url: server.ticketUrl(number), title: "Log in" };
      return draftPullRequest(repository, forge, { sandbox, base: sandbox.base, commit, ticket, task });
    };

    const first = await draft(sandbox.tip, 12, ODD);
    // To az, a value like this names a file to read.
    const title = `@${home}/diary.txt`;
    const published = await publish(repository, forge, { ...first, title });
    expect(published).toMatchObject({ created: true, url: server.pullUrl(101) });
    server.skipHttps();
    const [pull] = server.pulls;
    expect(pull).toMatchObject({ title, draft: true, branch: "cst/login", target: "main", body: first.body });
    expect(pull.body).toContain(ODD);
    expect(pull.body).toMatch(/A step of the plan 🙂[\s\S]*cut to fit[\s\S]*Not verified/);
    if (kind === "azure") expect(pull.workItems).toEqual([12]);
    else expect(pull.body).toContain("\nCloses #12\n");

    const thread = (resolved, text) => ({ file: "a.txt", line: 1, resolved, comments: [said("ana", text)] });
    // The open thread is on the second page.
    pull.threads.push(
      ...Array(kind === "gitlab" ? 100 : 50).fill(thread(true, "Long settled.")),
      thread(false, "Document this."),
    );
    pull.remarks.push(
      said("ben", "Mind the style."),
      ...(BOTS[kind] ? [said(BOTS[kind], "93% covered")] : []),
    );
    pull.verdicts.push({ author: "ana" }, { author: "ben" }, { author: "ben", approves: true });
    pull.jobs.push(
      { id: 1, name: "lint", failed: true, log: ["\x1b[31merror\x1b[0m: a.txt has no comment"] },
      { id: 2, name: "build", failed: false, log: ["built"] },
      { id: 3, name: "expired", failed: true },
    );
    const { message } = await collectFeedback(repository, forge, published);
    for (const text of ["a.txt:1", "Document this.", "Mind the style.", "ana asks for changes", "expired"])
      expect(message).toContain(text);
    expect(message).toContain("error: a.txt has no comment");
    expect(message).not.toMatch(/Long settled|ben asks|built|Set up the runner|Tidying|changed the desc|93%/);

    const above = "A reviewer's note. ".repeat(50);
    Object.assign(pull, { title: "Log in", draft: false, body: `${above}${pull.body}\n\nThe end.` });
    // As for a token that has no right to issues.
    server.failing = /\/issues$/;
    expect(await forge.findOwn(first.content.marker)).toMatchObject({ number: 101 });

    const commit = sandbox.commit({ "a.txt": "three\n" });
    expect(await publish(repository, forge, await draft(commit, 13, "Again."))).toMatchObject({
      created: false,
    });
    expect([server.branches(), server.tip("cst/login")]).toEqual([["cst/login", "main"], commit]);
    expect(server.pulls).toMatchObject([{ title: "Log in", draft: false }]);
    expect(pull.body).toMatch(new RegExp(`^${above}<!--.*Again.*Not verified.*The end\\.$`, "s"));
    expect(pull.body).not.toContain(ODD);
    if (kind === "azure") expect(pull.workItems).toEqual([12, 13]);
  });

  testOn(kind)("a logged-out CLI is told from other failures", async () => {
    const { server, open } = await hosted(kind);
    server.logOut();
    await expect(open()).rejects.toMatchObject({
      code: "forge-logged-out",
      hint: expect.stringMatching(/^Log in: (gh auth|glab auth|az) login/),
    });
  });
});
