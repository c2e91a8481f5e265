import { repositoryByPath } from "../address.js";
import { credentialHelper, issueAt, REPOSITORY_ISSUES } from "../common.js";
import type { ForgeDefinition } from "../forge.js";

const ISSUE = /^([\w.-]+\/\.?\w[\w.-]*)\/(?:issues|work_items)\/(\d+)$/;

export const github: ForgeDefinition = {
  name: "GitHub",
  publicSite: /^https:\/\/github\.com$/,
  hostVariables: ["GH_HOST", "GITHUB_SERVER_URL"],
  logins: "$CONFIG/gh/hosts.yml $GH_CONFIG_DIR/hosts.yml",
  hostAliases: { "ssh.github.com": "github.com", "www.github.com": "github.com" },
  recognises: ({ host }) => /(^|\.)github\.|\.ghe\.com$/.test(host),
  siteKey: (site) => site,
  repositoryAt: (address) => (address.segments.length === 2 ? repositoryByPath(address) : undefined),
  ticketAt: (address) => issueAt(address, ISSUE),
  tickets: REPOSITORY_ISSUES,
  takesForks: true,
  lendLogin: ({ site }) => credentialHelper("gh", site),
  triggers: [],
  jobLog: {
    stepStart: /^##\[group\]Run /,
    stepFailed: /^##\[error\]/,
    nextStep: /^##\[group\]Run |^Post job cleanup/,
    noise: /^##\[(group|endgroup|section)\]|\/home\/runner\/work\/[^/\s]+\/[^/\s]+\//g,
  },
  open: async (remotes, signal) => (await import("./pull-requests.js")).openGithub(remotes, signal),
  readTicket: async (address, _, signal) => (await import("./issue.js")).readGithubIssue(address, signal),
};
