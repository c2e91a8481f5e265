import { expect, test } from "vitest";
import { findTracker } from "../../../src/workflows/doctor/file-issue.js";
import { isolateClis } from "../../helpers/forges/clis.js";
import { hostOnForge, testOn } from "../../helpers/forges/forge.js";
import { serve, tripwire } from "../../helpers/forges/server.js";
import { testWith } from "../../helpers/programs.js";
import { openTerminal } from "../../helpers/terminal.js";
import { createWorkspace } from "../../helpers/workspace.js";

testOn("github")("a forge login that has lapsed is a warning, with its fix", async () => {
  const w = createWorkspace();
  const forge = await hostOnForge(w, "github");
  const look = async () => (await w.cstJson(["doctor"])).json.checks.find(({ name }) => name === "Forge");
  expect(await look()).toMatchObject({ status: "ok", detail: `${forge.origin}/acme/shop` });
  forge.logOut();
  expect(await look()).toMatchObject({ status: "warn", fix: expect.stringContaining("gh auth login") });
});

testWith(
  "gh",
  "openssl",
  "tmux",
)("an issue is filed only with consent, and holds exactly the text that was shown", async () => {
  const w = createWorkspace();
  const filed = [];
  const { origin, certificate } = await serve(w.scratch, async ({ method, path, raw }) => {
    filed.push({ route: `${method} ${path}`, ...JSON.parse(raw) });
    return { status: 201, body: { html_url: `${origin}/acme/cst/issues/7` } };
  });
  Object.assign(w.env, await isolateClis(w.home, "github", await tripwire()), {
    GH_HOST: new URL(origin).host,
    GH_ENTERPRISE_TOKEN: "loopback-token",
    SSL_CERT_FILE: certificate,
  });
  const args = ["doctor", "--file-issue", "--repo", `${origin}/acme/cst`];

  const unasked = await w.cst(args);
  expect(unasked).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/## Set-up.*add --yes/s) });
  const terminal = openTerminal(w, args);
  expect(await terminal.shows("where others can read it?")).toContain("## Set-up");
  await terminal.type("");
  await terminal.shows("Nothing was filed.");
  expect(filed).toEqual([]);

  const { stdout, stderr } = await w.cst([...args, "--yes"]);
  expect(stdout).toBe(`${origin}/acme/cst/issues/7`);
  expect(filed).toMatchObject([{ route: "POST /api/v3/repos/acme/cst/issues" }]);
  expect(stderr.trim()).toBe(`# ${filed[0].title}\n\n${filed[0].body}`);
});

test("a tracker is a repository's name or URL, and none is assumed", () => {
  for (const ending of ["", "/", ".git", "/issues"]) {
    expect(findTracker(`https://git.example/acme/cst.js${ending}`)).toEqual({
      site: "https://git.example",
      path: "acme/cst.js",
    });
  }
  expect(findTracker("acme/cst").path).toBe("acme/cst");
  for (const wrong of ["", "cst", "acme/..", "acme/cst/pulls"])
    expect(() => findTracker(wrong)).toThrow("not a GitHub repository");
  expect(() => findTracker(undefined)).toThrow("names no issue tracker");
});
