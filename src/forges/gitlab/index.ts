import { repositoryByPath } from "../address.js";
import { credentialHelper, issueAt, REPOSITORY_ISSUES } from "../common.js";
import type { ForgeDefinition } from "../forge.js";

const ISSUE = /^([\w.-]+(?:\/\.?\w[\w.-]*)+)(?:\/-)?\/(?:issues|work_items)\/(\d+)$/;

export const gitlab: ForgeDefinition = {
  name: "GitLab",
  publicSite: /^https:\/\/gitlab\.com$/,
  hostVariables: ["GITLAB_HOST", "CI_SERVER_URL"],
  logins: "$CONFIG/glab-cli/config.yml $GLAB_CONFIG_DIR/config.yml",
  hostAliases: { "altssh.gitlab.com": "gitlab.com" },
  recognises: ({ host }) => /(^|\.)gitlab\./.test(host),
  siteKey: (site) => site,
  repositoryAt: (address) => (address.segments.length >= 2 ? repositoryByPath(address) : undefined),
  ticketAt: (address) => issueAt(address, ISSUE),
  tickets: REPOSITORY_ISSUES,
  takesForks: true,
  lendLogin({ name, site, path }, wasForbidden) {
    // glab takes the user's name from USER, and GitLab refuses an empty one.
    const helper = credentialHelper("glab", site, "USER=oauth2 ");
    // A GitLab runner puts its job's token, which may not push, into the remote's URL.
    const withoutJobToken = `remote.${name}.pushurl=${site.replace("://", "://oauth2@")}/${path}.git`;
    return helper.length > 0 && wasForbidden ? [...helper, withoutJobToken] : helper;
  },
  // Quick actions, such as /merge
  triggers: [/^[ \t]*\/(?=[a-z])/],
  jobLog: {
    stepStart: /section_start:\d+:(step|build)_script/,
    stepFailed: /section_end:\d+:(step|build)_script/,
    nextStep: /section_start:/,
    noise: /section_(start|end):\d+:\S+/g,
  },
  open: async (remotes, signal) => (await import("./pull-requests.js")).openGitlab(remotes, signal),
  readTicket: async (address, _, signal) => (await import("./issue.js")).readGitlabIssue(address, signal),
};
