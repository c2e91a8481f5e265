import { page, Refusal, raise } from "./server.js";

const REPO = "/api/v3/repos/:owner/:name";
const notFound = () => new Refusal(404, { message: "Not Found", status: "404" });
const invalid = (message) =>
  new Refusal(422, {
    message: "Validation Failed",
    errors: [{ resource: "PullRequest", code: "custom", message }],
  });

/** GitHub's REST and GraphQL APIs, as an Enterprise Server has them. */
export const github = {
  program: "gh",
  tokenVariable: "GH_ENTERPRISE_TOKEN",
  env: (origin) => ({ GH_HOST: new URL(origin).host }),
  gitPath: (path) => `/${path}.git`,
  ticketUrl: (origin, number) => `${origin}/acme/shop/issues/${number}`,
  pullUrl: (origin, number) => `${origin}/acme/shop/pull/${number}`,
  unauthorized: { message: "Bad credentials", status: "401" },
  notFound,
  routes(forge) {
    const user = (login) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });
    const comment = ({ author, text, at }) => ({
      user: user(author),
      author_association: author === "stranger" ? "NONE" : "MEMBER",
      body: text,
      created_at: at,
    });
    const repository = (path) => {
      const id = forge.repositories.indexOf(path) + 1;
      if (!id) throw notFound();
      const owner = user(path.split("/")[0]);
      const visibility = forge.visibility[path] ?? "private";
      const html_url = `${forge.origin}/${path}`;
      return {
        id,
        full_name: path,
        html_url,
        default_branch: "main",
        owner,
        visibility,
        private: visibility !== "public",
      };
    };
    const issue = (path, number) => {
      const { title, body } = forge.tickets[number];
      const html_url = `${forge.origin}/${path}/issues/${number}`;
      return { html_url, title, body: body || null, state: "open", labels: [{ name: "bug" }] };
    };
    const find = (number) => forge.pull(number) ?? raise(notFound());
    const pull = (found) => ({
      number: found.number,
      html_url: github.pullUrl(forge.origin, found.number),
      state: found.state === "open" ? "open" : "closed",
      merged_at: found.state === "merged" ? "2026-01-01T00:00:00Z" : null,
      draft: found.draft,
      title: found.title,
      body: found.body || null,
      user: user(found.author),
      head: { ref: found.branch, sha: forge.tip(found.branch, found.from), repo: repository(found.from) },
      base: { ref: found.target },
    });
    const open = () => forge.pulls.filter(({ state }) => state === "open");
    const jobsAt = (commit) =>
      forge.pulls.flatMap((each) => (pull(each).head.sha === commit ? each.jobs : []));
    const job = ({ id, name, failed }) => ({ id, name, conclusion: failed ? "failure" : "success" });
    const replies = (comments, after = 0) => {
      const end = Number(after) + 100;
      const nodes = comments.slice(end - 100, end).map(({ author, text, at }) => ({
        author: { ...user(author), login: author.replace("[bot]", "") },
        body: text,
        createdAt: at,
        state: "SUBMITTED",
      }));
      return { nodes, pageInfo: { hasNextPage: end < comments.length, endCursor: String(end) } };
    };
    const reviewers = ({ number }) => {
      const { threads, verdicts } = find(number);
      const nodes = [...threads.flatMap(({ comments }) => comments), ...verdicts].map(({ author }) => ({
        author: { login: author },
        authorCanPushToRepository: forge.accessOf(author) === "write",
      }));
      return { nodes: nodes.slice(-100) };
    };
    const threads = ({ number, after }) => {
      const all = find(number).threads;
      const end = Number(after ?? 0) + 50;
      const nodes = all.slice(end - 50, end).map(({ file, line, resolved, comments }, index) => ({
        id: `${number}-${end - 50 + index}`,
        isResolved: resolved,
        path: file,
        line,
        originalLine: line,
        comments: replies(comments),
      }));
      return { nodes, pageInfo: { hasNextPage: end < all.length, endCursor: String(end) } };
    };

    return {
      "POST /api/graphql"({ body: { query, variables } }) {
        if (query.includes("viewer")) return { data: { viewer: { login: "dev" } } };
        if (variables.id) {
          const [number, index] = variables.id.split("-");
          return {
            data: { node: { comments: replies(find(number).threads[index].comments, variables.after) } },
          };
        }
        const pullRequest = query.includes("reviewThreads")
          ? { reviewThreads: threads(variables) }
          : { reviews: reviewers(variables) };
        return { data: { repository: { pullRequest } } };
      },
      [`GET ${REPO}/collaborators/:login/permission`]({ owner, login }) {
        // A fork is its owner's alone.
        if (owner !== "acme") return { permission: login === owner ? "admin" : "read" };
        if (forge.accessOf("dev") !== "write")
          throw new Refusal(403, { message: "Must have push access to view collaborator permission." });
        return { permission: forge.accessOf(login) };
      },
      [`GET ${REPO}`]: ({ owner, name }) => repository(`${owner}/${name}`),
      [`GET ${REPO}/issues`]: ({ query }) =>
        page(
          open()
            .filter(({ author }) => author === query.get("creator"))
            .map((each) => ({ ...pull(each), pull_request: {} })),
          query,
        ),
      [`GET ${REPO}/issues/:number`]({ owner, name, number }) {
        if (forge.pull(number)) return { ...pull(find(number)), pull_request: {} };
        const { movedTo } = forge.tickets[number] ?? raise(notFound());
        if (!movedTo) return issue(`${owner}/${name}`, number);
        const url = `${forge.origin}/api/v3/repositories/${repository(movedTo).id}/issues/${number}`;
        throw new Refusal(301, { message: "Moved Permanently", url }, { Location: url });
      },
      "GET /api/v3/repositories/:id/issues/:number": ({ id, number }) =>
        issue(forge.repositories[id - 1], number),
      [`GET ${REPO}/issues/:number/comments`]: ({ number, query }) =>
        page((forge.tickets[number]?.comments ?? find(number).remarks).map(comment), query),
      [`GET ${REPO}/pulls`]: ({ query }) =>
        page(
          open()
            .filter(({ from, branch }) =>
              [null, `${from.split("/")[0]}:${branch}`].includes(query.get("head")),
            )
            .map(pull),
          query,
        ),
      [`POST ${REPO}/pulls`]({ owner, name, body: { title, body, head, base, draft } }) {
        const [headOwner, branch] = head.split(":");
        const from = `${headOwner}/${name}`;
        if (!forge.tip(branch, from)) throw invalid("head is invalid");
        if (open().some((each) => each.from === from && each.branch === branch))
          throw invalid(`A pull request already exists for ${head}.`);
        if (body.length > 65_536) throw invalid("body is too long (maximum is 65536 characters)");
        return pull(
          forge.addPull({ title, body, branch, from, to: `${owner}/${name}`, target: base, draft }),
        );
      },
      [`GET ${REPO}/pulls/:number`]: ({ number }) => pull(find(number)),
      [`PATCH ${REPO}/pulls/:number`]: ({ number, body }) => pull(Object.assign(find(number), body)),
      [`GET ${REPO}/pulls/:number/reviews`]: ({ number, query }) =>
        page(
          find(number).verdicts.map(({ author, approves }) => ({
            user: user(author),
            body: "",
            state: approves ? "APPROVED" : "CHANGES_REQUESTED",
            submitted_at: "2026-01-01T00:00:00Z",
          })),
          query,
        ),
      [`GET ${REPO}/commits/:commit/check-runs`]: ({ commit, query }) => ({
        check_runs: page(
          jobsAt(commit).map((each) => ({
            ...job(each),
            app: { slug: "github-actions" },
            output: { title: null, summary: null },
          })),
          query,
        ),
      }),
      [`GET ${REPO}/actions/runs`]: ({ query }) => ({
        workflow_runs: [{ id: 1 }].filter(() => jobsAt(query.get("head_sha")).length > 0),
      }),
      [`GET ${REPO}/actions/runs/1/jobs`]: () => ({ jobs: forge.pulls.flatMap(({ jobs }) => jobs).map(job) }),
      [`GET ${REPO}/commits/:commit/status`]: () => ({ state: "pending", statuses: [] }),
      [`GET ${REPO}/actions/jobs/:id/logs`]({ id }) {
        const log = forge.job(id).log ?? raise(new Refusal(410, { message: "Gone" }));
        const lines = ["Set up the runner", "##[group]Run npm test", "##[endgroup]", ...log];
        return [...lines, "##[error]Process completed with exit code 1.", "Post job cleanup.", "Tidying up"]
          .map((line) => `2026-01-01T00:00:00.0000000Z ${line}\n`)
          .join("");
      },
    };
  },
};
