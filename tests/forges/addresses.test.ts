import { expect, test, vi } from "vitest";
import { FORGES as REGISTRY } from "../../src/forges/index.js";
import { chooseRemotes } from "../../src/forges/remotes.js";
import { locateTicket } from "../../src/forges/ticket-address.js";
import { configSchema } from "../../src/platform/config/schema.js";
import { FORGES as MOCKED } from "../helpers/forges/forge.js";
import { createWorkspace } from "../helpers/workspace.js";

/** These only read git's config: no address here is contacted. */
function cloneOf(url, settings = {}) {
  const { root, git } = createWorkspace(null);
  for (const name of ["GH_HOST", "GITHUB_SERVER_URL", "GITLAB_HOST", "CI_SERVER_URL"])
    vi.stubEnv(name, undefined);
  git("remote", "add", "origin", url);
  const config = configSchema.parse(settings);
  return {
    remotes: () => chooseRemotes({ root }, config),
    ticket: (ref) => locateTicket({ root }, config, ref),
  };
}

test("every forge has a mock in DIALECTS, so that the shared tests cover it", () => {
  expect(MOCKED).toEqual(Object.keys(REGISTRY));
});

const GITHUB = "https://github.com/acme/shop";
const AZURE = "https://dev.azure.com/acme";

test.each([
  [`${GITHUB}.git`, "github", "https://github.com", "acme/shop"],
  [`${GITHUB}/`, "github", "https://github.com", "acme/shop"],
  ["git@github.com:acme/shop.git", "github", "https://github.com", "acme/shop"],
  ["ssh://git@ssh.github.com:443/acme/shop.git", "github", "https://github.com", "acme/shop"],
  [
    "https://ci:secret@gitlab.example.com:8443/a/b/c.git",
    "gitlab",
    "https://gitlab.example.com:8443",
    "a/b/c",
  ],
  ["git@gitlab.com:a/b/c.git", "gitlab", "https://gitlab.com", "a/b/c"],
  ["https://acme@dev.azure.com/acme/Web%20Shop/_git/shop", "azure", AZURE, "Web Shop/shop"],
  [`${AZURE}/_git/shop`, "azure", AZURE, "shop/shop"],
  ["git@ssh.dev.azure.com:v3/acme/Web%20Shop/shop", "azure", AZURE, "Web Shop/shop"],
  [
    "https://acme.visualstudio.com/DefaultCollection/Web/_git/shop",
    "azure",
    "https://acme.visualstudio.com",
    "Web/shop",
  ],
  ["https://tfs.example.com/tfs/Main/Web/_git/shop", "azure", "https://tfs.example.com/tfs/Main", "Web/shop"],
])("the remote %s is on %s", async (url, kind, site, path) => {
  expect((await cloneOf(url).remotes()).base).toMatchObject({ kind, site, path });
});

test("a server whose name says nothing needs forge.kind", async () => {
  const url = "https://code.example.com/acme/shop.git";
  await expect(cloneOf(url).remotes()).rejects.toMatchObject({ code: "forge-unknown" });
  expect((await cloneOf(url, { forge: { kind: "gitlab" } }).remotes()).base.kind).toBe("gitlab");
});

test.each([
  ["12", { kind: "github", path: "acme/shop" }],
  [" #12\r\n", { kind: "github", path: "acme/shop" }],
  ["https://github.com/acme/other/issues/12#issuecomment-5", { kind: "github", path: "acme/other" }],
  ["https://gitlab.com/a/b/c/-/issues/12/", { kind: "gitlab", path: "a/b/c" }],
  ["https://gitlab.com/a/b/-/work_items/12", { kind: "gitlab", path: "a/b" }],
  ["ab#12", { kind: "azure", site: AZURE }],
  [`${AZURE}/Web/_workitems/edit/12/`, { kind: "azure", site: AZURE }],
  [`${AZURE}/Web/_boards/board/t/Team/Stories/?workitem=12`, { kind: "azure", site: AZURE }],
])("%j names ticket 12", async (ref, address) => {
  expect(await cloneOf(GITHUB, { adoOrg: "acme" }).ticket(ref)).toMatchObject({ ...address, number: 12 });
});

test.each([
  ["0", "ticket-invalid"],
  ["twelve", "ticket-invalid"],
  [`${GITHUB}/pull/12`, "ticket-invalid"],
  ["AB#12", "ado-org-missing"],
  ["https://github.example.com/acme/shop/issues/12", "ticket-elsewhere"],
])("%j is refused as %s", async (ref, code) => {
  await expect(cloneOf(GITHUB).ticket(ref)).rejects.toMatchObject({ code });
});

test("the site decides which forge's issue a URL names", async () => {
  const own = cloneOf("https://code.example.com/acme/shop.git", { forge: { kind: "gitlab" } });
  expect((await own.ticket("https://code.example.com/acme/shop/issues/12")).kind).toBe("gitlab");
  // Read as GitLab's by its form, this would have glab send its token to GitHub.
  await expect(own.ticket(`${GITHUB}/-/issues/12`)).rejects.toMatchObject({ code: "ticket-elsewhere" });
  await expect(own.ticket("XY#12")).rejects.toMatchObject({ code: "ticket-invalid" });
});
