import { page, Refusal, raise } from "./server.js";

const PROJECT = "/api/v4/projects/:project";
const notFound = () => new Refusal(404, { message: "404 Not found" });

/** A note that the user may not read, which GitLab drops only after it has cut the page. */
const HIDDEN = {};
const visible = (notes, query) => page(notes, query).filter((note) => note !== HIDDEN);

/** GitLab's REST API, version 4. */
export const gitlab = {
  program: "glab",
  tokenVariable: "GITLAB_TOKEN",
  env: (origin) => ({ GITLAB_HOST: new URL(origin).host }),
  gitPath: (path) => `/${path}.git`,
  ticketUrl: (origin, number) => `${origin}/acme/shop/-/issues/${number}`,
  pullUrl: (origin, number) => `${origin}/acme/shop/-/merge_requests/${number}`,
  unauthorized: { message: "401 Unauthorized" },
  notFound,
  routes(forge) {
    const idOf = (path) => forge.repositories.indexOf(path) + 1 || raise(notFound());
    const names = [];
    const user = (username) => ({ id: names.indexOf(username) + 1 || names.push(username), username });
    const note = ({ author, text, at, internal = false }, more) => ({
      author: user(author),
      body: text,
      created_at: at,
      system: false,
      internal,
      confidential: internal,
      resolvable: false,
      ...more,
    });
    const systemNote = note(
      { author: "dev", text: "changed the description", at: "2099-01-01" },
      { system: true },
    );
    const find = (number) => forge.pull(number) ?? raise(notFound());
    const ticket = (number) => forge.tickets[number] ?? raise(notFound());
    const request = (found) => ({
      iid: found.number,
      web_url: gitlab.pullUrl(forge.origin, found.number),
      state: found.state === "open" ? "opened" : found.state,
      title: `${found.draft ? "Draft: " : ""}${found.title}`,
      description: found.body || null,
      author: user(found.author),
      source_branch: found.branch,
      target_branch: found.target,
      source_project_id: idOf(found.from),
      sha: forge.tip(found.branch, found.from),
      head_pipeline: found.jobs.length > 0 ? { id: found.number, project_id: 1 } : null,
    });
    const titled = (title) =>
      title && { title: title.replace(/^Draft: /, ""), draft: title.startsWith("Draft: ") };
    const open = () => forge.pulls.filter(({ state }) => state === "open").map(request);

    return {
      "GET /api/v4/user": () => user("dev"),
      "GET /api/v4/users/:id": ({ id }) => ({
        ...user(names[id - 1]),
        bot: /^service_account_group/.test(names[id - 1]),
      }),
      [`GET ${PROJECT}/members/all/:id`]: ({ id }) => ({
        ...user(names[id - 1]),
        access_level: { read: 20, write: 30 }[forge.accessOf(names[id - 1])] ?? raise(notFound()),
      }),
      [`GET ${PROJECT}`]: ({ project }) => ({
        id: idOf(project),
        web_url: `${forge.origin}/${project}`,
        default_branch: "main",
        visibility: forge.visibility[project] ?? "private",
        issues_access_level: forge.issuesAccessLevel ?? "enabled",
        repository_access_level: "enabled",
      }),
      [`GET ${PROJECT}/issues/:number`]({ project, number }) {
        const { title, body, confidential = false } = ticket(number);
        const web_url = `${forge.origin}/${project}/-/issues/${number}`;
        return { web_url, title, description: body || null, state: "opened", labels: ["bug"], confidential };
      },
      [`GET ${PROJECT}/issues/:number/notes`]({ number, query }) {
        const notes = [HIDDEN, ...ticket(number).comments.map((each) => note(each)), systemNote];
        return visible(query.get("sort") === "asc" ? notes : notes.reverse(), query);
      },
      [`GET ${PROJECT}/merge_requests`]: ({ query }) =>
        page(
          open()
            .filter(({ source_branch }) => [null, source_branch].includes(query.get("source_branch")))
            .filter(({ author }) => [null, String(author.id)].includes(query.get("author_id"))),
          query,
        ),
      [`POST ${PROJECT}/merge_requests`]({ project, body }) {
        const { source_branch: branch, target_branch: target, target_project_id = project } = body;
        const [from, to] = [project, target_project_id].map((id) => forge.repositories[id - 1]);
        if (open().some((each) => each.source_branch === branch && each.source_project_id === idOf(from)))
          throw new Refusal(409, {
            message: ["Another open merge request already exists for this source branch"],
          });
        return request(
          forge.addPull({ ...titled(body.title), body: body.description, branch, target, from, to }),
        );
      },
      [`GET ${PROJECT}/merge_requests/:number`]: ({ number }) => request(find(number)),
      [`PUT ${PROJECT}/merge_requests/:number`]: ({ number, body }) =>
        request(Object.assign(find(number), titled(body.title), { body: body.description })),
      [`GET ${PROJECT}/merge_requests/:number/discussions`]({ number, query }) {
        const { threads, remarks } = find(number);
        const talks = threads.map(({ file, line, resolved, comments }) => {
          const position = { new_path: file, new_line: line, old_line: null };
          return comments.map((each) => note(each, { resolvable: true, resolved, position }));
        });
        const all = [HIDDEN, ...talks, ...remarks.map((each) => [note(each)]), [systemNote]];
        return visible(all, query).map((notes) => ({ notes }));
      },
      [`GET ${PROJECT}/merge_requests/:number/reviewers`]: ({ number }) =>
        forge.latestVerdicts(number).map(({ author, approves }) => ({
          user: user(author),
          state: approves ? "approved" : "requested_changes",
        })),
      [`GET ${PROJECT}/pipelines/:number/jobs`]: ({ number, query }) =>
        page(
          find(number)
            .jobs.filter(({ failed }) => failed || query.get("scope") !== "failed")
            .map(({ id, name }) => ({ id, name, allow_failure: false, failure_reason: "script_failure" })),
          query,
        ),
      [`GET ${PROJECT}/pipelines/:number/bridges`]: () => [],
      [`GET ${PROJECT}/jobs/:id/trace`]: ({ id }) =>
        [
          "Set up the runner",
          'section_start:1767225600:step_script\r\x1b[0KExecuting "step_script"',
          ...(forge.job(id).log ?? raise(notFound())),
          "section_end:1767225601:step_script\r\x1b[0K",
          "section_start:1767225601:cleanup_file_variables\r\x1b[0KTidying up",
        ].join("\n"),
    };
  },
};
