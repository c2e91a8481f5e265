import { Refusal, raise } from "./server.js";

const APIS = "/org(?:/[^/]+)?/_apis";
const PULLS = `${APIS}/git/repositories/:repository/pullRequests`;
const ME = "00000000-0000-4000-8000-000000000007";
const PROJECT = { id: "00000000-0000-4000-8000-000000000001", name: "Web Shop" };
const REPOSITORY = "00000000-0000-4000-8000-000000000002";
const STATUS = { open: "active", merged: "completed", closed: "abandoned" };

/** az asks the server for its routes, and knows each by its id. */
const LOCATIONS = [
  "e81700f7-3be2-46de-8624-2eb35882fcaa Location ResourceAreas _apis/{resource}/{areaId}",
  "00d9565f-ed9c-4a06-9a50-00e7896ccab4 Location ConnectionData _apis/{resource}",
  "28010c54-d0c0-4c89-a5b0-1c9e188b9fb7 IMS Identities _apis/{resource}/{identityId}",
  "18a2ad18-7571-46ae-bec7-0c7da1495885 Security AccessControlLists _apis/{resource}/{securityNamespaceId}",
  "225f7195-f9c7-4d14-ab28-a83f7ff77e1f git repositories {project}/_apis/{area}/{resource}/{repositoryId}",
  "01a46dea-7d46-4d40-bc84-319e7c260d99 git pullRequests {project}/_apis/{area}/{resource}/{pullRequestId}",
  "9946fd70-0d40-406e-b686-b4744cbbcc37 git pullRequests {project}/_apis/{area}/repositories/{repositoryId}/{resource}/{pullRequestId}",
  "ab6e2e5d-a0b7-4153-b64a-a4efe0d49449 git pullRequestThreads {project}/_apis/{area}/repositories/{repositoryId}/pullRequests/{pullRequestId}/threads/{threadId}",
  "0a637fcc-5370-4ce8-b0e8-98091f5f9482 git pullRequestWorkItems {project}/_apis/{area}/repositories/{repositoryId}/pullRequests/{pullRequestId}/workitems",
  "72c7ddf8-2cdc-4f60-90cd-ab71c14a399b wit workItems {project}/_apis/{area}/{resource}/{id}",
  "608aac0a-32e1-4493-a863-b9cf4566d257 wit comments {project}/_apis/{area}/workItems/{workItemId}/comments/{commentId}",
  "c23ddff5-229c-4d04-a80b-0fdce9f360c8 policy evaluations {project}/_apis/{area}/{resource}",
  "8baac422-4c6e-4de5-8532-db96d92acffa build Timeline {project}/_apis/{area}/builds/{buildId}/{resource}/{timelineId}",
  "35a80daf-7f30-45fc-86e8-6b813d9c90df build logs {project}/_apis/{area}/builds/{buildId}/{resource}/{logId}",
].map((line) => {
  const [id, area, resourceName, routeTemplate] = line.split(" ");
  const versions = { resourceVersion: 3, minVersion: "1.0", maxVersion: "7.1", releasedVersion: "7.0" };
  return { id, area, resourceName, routeTemplate, ...versions };
});

/** What the groups Readers and Contributors may do in a repository: only the latter have Contribute, 4. */
const PERMISSIONS = { none: 0, read: 16_386, write: 16_502 };

const person = (name) => ({ displayName: name, uniqueName: `${name}@example.com` });
const list = (value) => ({ count: value.length, value });
const refuse = (status, message) => raise(new Refusal(status, { message }));

/** The REST API of Azure DevOps Server, with one organisation. */
export const azure = {
  program: "az",
  tokenVariable: "AZURE_DEVOPS_EXT_PAT",
  env: () => ({}),
  gitPath: () => "/org/Web%20Shop/_git/shop",
  ticketUrl: (origin, number) => `${origin}/org/Web%20Shop/_workitems/edit/${number}`,
  pullUrl: (origin, number) => `${origin}${azure.gitPath()}/pullrequest/${number}`,
  unauthorized: { message: "TF400813: The user '' is not authorized to access this resource." },
  notFound: () => new Refusal(404, { message: "The controller for the path was not found." }),
  routes(forge) {
    const repository = () => ({
      id: REPOSITORY,
      name: "shop",
      project: PROJECT,
      defaultBranch: "refs/heads/main",
      webUrl: forge.origin + azure.gitPath(),
    });
    const find = (id) => forge.pull(id) ?? refuse(404, "TF401180: The requested pull request was not found.");
    const ticket = (id) =>
      forge.tickets[id] ??
      refuse(404, `TF401232: Work item ${id} does not exist, or you do not have permissions to read it.`);
    const refs = (found) => found.workItems.map((id) => ({ id: String(id) }));
    const pull = (found) => ({
      pullRequestId: found.number,
      repository: repository(),
      status: STATUS[found.state],
      isDraft: found.draft,
      title: found.title,
      description: found.body,
      sourceRefName: `refs/heads/${found.branch}`,
      targetRefName: `refs/heads/${found.target}`,
      lastMergeSourceCommit: { commitId: forge.tip(found.branch) },
      reviewers: forge
        .latestVerdicts(found.number)
        .map(({ author, approves }) => ({ ...person(author), vote: approves ? 10 : -5 })),
      workItemRefs: refs(found),
    });
    const within = (text) =>
      text.length <= 4000
        ? text
        : refuse(400, "A description for a pull request must not be longer than 4000 characters.");
    const open = () => forge.pulls.filter(({ state }) => state === "open");
    const said = ({ author, text, at }) => ({
      author: {
        ...person(author),
        descriptor: `${author === "Build Service" ? "svc" : "aad"}.${Buffer.from(author).toString("base64url")}`,
      },
      content: text,
      publishedDate: at,
      commentType: "text",
    });

    return {
      [`OPTIONS ${APIS}`]: () => list(LOCATIONS),
      [`GET ${APIS}/ResourceAreas`]: () => list([]),
      [`GET ${APIS}/ConnectionData`]: () => ({ authenticatedUser: { id: ME } }),
      [`GET ${APIS}/Identities`]({ query }) {
        const subject = query.get("subjectDescriptors")?.split(".")[1];
        const name = subject
          ? Buffer.from(subject, "base64url").toString()
          : query.get("filterValue").split("@")[0];
        return list([{ id: ME, descriptor: `Microsoft.IdentityModel.Claims.ClaimsIdentity;${name}` }]);
      },
      [`GET ${APIS}/AccessControlLists/2e9eb7ed-3c0a-47d4-87c1-0ffdd275fd87`]({ query }) {
        const [token, descriptor] = [query.get("token"), query.get("descriptors")];
        if (token !== `repoV2/${PROJECT.id}/${REPOSITORY}`) return list([]);
        const extendedInfo = { effectiveAllow: PERMISSIONS[forge.accessOf(descriptor.split(";")[1])] };
        return list([
          { token, acesDictionary: { [descriptor]: { descriptor, allow: 0, deny: 0, extendedInfo } } },
        ]);
      },
      [`GET ${APIS}/wit/workItems`]: () => list([]),
      [`GET ${APIS}/wit/workItems/:id`]({ id }) {
        const { title, body, comments, fields } = ticket(id);
        const own = {
          "System.TeamProject": PROJECT.name,
          "System.WorkItemType": "Bug",
          "System.State": "Active",
          "System.Title": title,
          "System.Description": body,
          "System.CommentCount": comments.length,
          "System.History": comments.at(-1)?.text,
        };
        return { id: Number(id), fields: { ...own, ...fields } };
      },
      [`PATCH ${APIS}/wit/workItems/:id`]({ id, body }) {
        find(body[0].value.url.split("%2F").at(-1)).workItems.push(Number(id));
        return { id: Number(id) };
      },
      "GET /org/Web%20Shop/_apis/wit/workItems/:id/comments"({ id, query }) {
        const newestFirst = ticket(id).comments.toReversed();
        const end = Number(query.get("continuationToken") ?? 0) + 100;
        return {
          comments: newestFirst
            .slice(end - 100, end)
            .map(({ author, text, at }) => ({ text, createdBy: { displayName: author }, createdDate: at })),
          continuationToken: end < newestFirst.length ? String(end) : undefined,
        };
      },
      "GET /org/Web%20Shop/_apis/git/repositories/shop": repository,
      [`GET ${PULLS}`]: ({ query }) =>
        list(
          open()
            .filter(({ author }) => !query.has("searchCriteria.creatorId") || author === "dev")
            .map((each) => ({ ...pull(each), description: each.body.slice(0, 400) }))
            .filter(({ sourceRefName }) =>
              [null, sourceRefName].includes(query.get("searchCriteria.sourceRefName")),
            ),
        ),
      [`POST ${PULLS}`]({ body }) {
        const [branch, target] = [body.sourceRefName, body.targetRefName].map((ref) => ref.slice(11));
        if (open().some((each) => each.branch === branch))
          refuse(409, "TF401179: An active pull request for the source and target branch already exists.");
        const workItems = body.workItemRefs?.map(({ id }) => Number(id)) ?? [];
        const text = { title: body.title, body: within(body.description) };
        return pull(forge.addPull({ ...text, branch, target, draft: body.isDraft, workItems }));
      },
      [`GET ${APIS}/git/pullRequests/:id`]: ({ id }) => pull(find(id)),
      [`GET ${PULLS}/:id`]: ({ id }) => pull(find(id)),
      [`PATCH ${PULLS}/:id`]: ({ id, body: { title = find(id).title, description } }) =>
        pull(Object.assign(find(id), { title, body: within(description) })),
      [`GET ${PULLS}/:id/workitems`]: ({ id }) => list(refs(find(id))),
      [`GET ${PULLS}/:id/threads`]: ({ id }) =>
        list([
          ...find(id).threads.map(({ file, line, resolved, comments }) => ({
            status: resolved ? "fixed" : "active",
            threadContext: { filePath: `/${file}`, rightFileStart: { line, offset: 1 } },
            comments: comments.map(said),
          })),
          ...find(id).remarks.map((remark) => ({ status: "active", comments: [said(remark)] })),
          {
            comments: [
              { ...said({ author: "dev", text: "changed the description", at: "" }), commentType: "system" },
            ],
          },
        ]),
      [`GET ${APIS}/policy/evaluations`]: ({ query }) =>
        list(
          find(query.get("artifactId").split("/").at(-1)).jobs.map(({ id, failed }) => ({
            status: failed ? "rejected" : "approved",
            context: { buildId: id, buildDefinitionName: "CI" },
          })),
        ),
      [`GET ${APIS}/build/builds/:id/Timeline`]: ({ id }) => ({
        records: [
          { type: "Task", name: "Set up the runner", result: "succeeded", log: { id: 1 } },
          { type: "Task", name: forge.job(id).name, result: "failed", log: { id: 2 } },
        ],
      }),
      [`GET ${APIS}/build/builds/:id/logs/2`]: ({ id }) =>
        list(
          (forge.job(id).log ?? refuse(404, "No such log.")).map(
            (line) => `2026-01-01T00:00:00.0000000Z ${line}`,
          ),
        ),
    };
  },
};
