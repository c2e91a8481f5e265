import { join } from "node:path";
import { execaSync } from "execa";
import { vi } from "vitest";
import { testWith } from "../programs.js";
import { writeFiles } from "../workspace.js";
import { azure } from "./azure.js";
import { isolateClis } from "./clis.js";
import { github } from "./github.js";
import { gitlab } from "./gitlab.js";
import { answerGit, dispatch, raise, serve, tripwire } from "./server.js";

const DIALECTS = { github, gitlab, azure };
const TOKEN = "loopback-token";
/** A CI job's, with which git may only fetch. */
export const JOB_TOKEN = "job-token";
const UPSTREAM = "acme/shop";

export const FORGES = Object.keys(DIALECTS);

/** `test`, where the forge's real CLI is installed. */
export const testOn = (kind) => testWith(DIALECTS[kind].program, "openssl");

let clock = Date.now() + 3_600_000;

/** A comment, later than every commit and every comment before it unless `at` says otherwise. */
export function said(author, text, at = new Date(++clock).toISOString()) {
  return { author, text, at };
}

/**
 * Puts the workspace's repository on a loopback forge as `origin`, and logs its CLI in, both for commands
 * and for code in this process. Tests change and read `tickets` and `pulls` directly.
 */
export async function hostOnForge(workspace, kind) {
  const dialect = DIALECTS[kind];
  const bare = (path = UPSTREAM) => join(workspace.scratch, "forge", path);
  const git = (args, options) => execaSync("git", args, { env: workspace.env, extendEnv: false, ...options });
  const forge = {
    repositories: [],
    /** By number: `{ title, body, comments }`; on GitHub `movedTo`, on GitLab `confidential`, on Azure DevOps more `fields`. */
    tickets: {},
    pulls: [],
    /** By user: `none`, `read` or `write`. Whoever is not listed may write. */
    access: { stranger: "none", reader: "read" },
    accessOf: (user) => forge.access[user] ?? "write",
    /** By repository; the others are private. */
    visibility: {},
    /** A request whose `METHOD path` matches this gets an error. */
    failing: undefined,
    onRequest: undefined,
    bare,
    url: (path = UPSTREAM) => forge.origin + dialect.gitPath(path),
    ticketUrl: (number) => dialect.ticketUrl(forge.origin, number),
    pullUrl: (number) => dialect.pullUrl(forge.origin, number),
    pull: (number) => forge.pulls.find((pull) => pull.number === Number(number)),
    job: (id) => forge.pulls.flatMap(({ jobs }) => jobs).find((job) => job.id === Number(id)),
    latestVerdicts: (number) => [
      ...new Map(forge.pull(number).verdicts.map((each) => [each.author, each])).values(),
    ],
    tip: (branch, path) =>
      git(["rev-parse", "--verify", "-q", `refs/heads/${branch}`], { cwd: bare(path), reject: false }).stdout,
    branches: (path) => git(["branch", "--format=%(refname:short)"], { cwd: bare(path) }).stdout.split("\n"),
    addRepository(path) {
      git(["clone", "-q", "--bare", "--single-branch", workspace.root, bare(path)]);
      forge.repositories.push(path);
      return forge.url(path);
    },
    /** Git then reaches a repository on disk, which takes half the time of a publish away. */
    skipHttps: (path = UPSTREAM) => workspace.git("config", `url.${bare(path)}.insteadOf`, forge.url(path)),
    addPull(fields) {
      const talk = { threads: [], remarks: [], verdicts: [], jobs: [], workItems: [] };
      const pull = { number: 101 + forge.pulls.length, state: "open", author: "dev", ...talk };
      forge.pulls.push(Object.assign(pull, { from: UPSTREAM, to: UPSTREAM, target: "main" }, fields));
      return pull;
    },
    /** Commits to a branch from another clone, as a colleague would. */
    colleaguePushes(branch, files) {
      const cwd = join(workspace.scratch, `colleague-${++clock}`);
      git(["clone", "-q", "--branch", branch, bare(), cwd]);
      writeFiles(cwd, files);
      for (const args of [
        ["add", "-A"],
        ["commit", "-qm", "Help out"],
        ["push", "-q"],
      ])
        git(args, { cwd });
      return forge.tip(branch);
    },
    /** The token is no longer accepted. */
    logOut: () => setEnv({ [dialect.tokenVariable]: "expired" }),
  };
  const setEnv = (values) => {
    Object.assign(workspace.env, values);
    for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  };

  const routes = dialect.routes(forge);
  const { origin, certificate } = await serve(workspace.scratch, async (request) => {
    const line = `${request.method} ${request.path}`;
    await forge.onRequest?.();
    const [, place, service] = /^(.*)(\/info\/refs|\/git-\w+-pack)$/.exec(request.path) ?? [];
    const token = tokenIn(request.headers);
    if (token === JOB_TOKEN && `${service}${request.query}`.includes("receive-pack"))
      return { status: 403, body: "You are not allowed to upload code." };
    if (token !== TOKEN && !(token === JOB_TOKEN && service)) {
      const headers = service && { "WWW-Authenticate": 'Basic realm="git"' };
      return { status: 401, headers, body: dialect.unauthorized };
    }
    if (forge.failing?.test(line)) return { status: 403, body: { message: "Not just now." } };
    if (!service) return { body: dispatch(routes, request) ?? raise(dialect.notFound()) };
    return answerGit(
      bare(forge.repositories.find((path) => dialect.gitPath(path) === place)),
      service,
      request,
    );
  });
  forge.origin = origin;
  setEnv({
    ...(await isolateClis(workspace.home, kind, await tripwire())),
    ...dialect.env(origin),
    ...{ SSL_CERT_FILE: certificate, REQUESTS_CA_BUNDLE: certificate, GIT_SSL_CAINFO: certificate },
    // gh and glab end too soon to gain from collecting garbage.
    GOGC: "off",
    // Or each start would load the machine's certificates too.
    SSL_CERT_DIR: join(workspace.scratch, "no-certificates"),
    [dialect.tokenVariable]: TOKEN,
  });
  workspace.git("remote", "add", "origin", forge.addRepository(UPSTREAM));
  workspace.git("fetch", "-q", bare(), "+refs/heads/*:refs/remotes/origin/*");
  // gh and glab lend git their login; az cannot.
  if (kind === "azure")
    workspace.git("config", "credential.helper", `!printf 'username=dev\\npassword=${TOKEN}\\n' #`);
  return forge;
}

function tokenIn({ authorization = "", "private-token": token }) {
  const [scheme, value = ""] = authorization.split(" ");
  return token ?? (scheme === "Basic" ? atob(value).split(":")[1] : value);
}
