import { join } from "node:path";
import * as z from "zod";
import { type HostService, hostServiceSchema, type SandboxConfig } from "../../platform/config/sandbox.js";
import type { Repository } from "../../platform/repository.js";
import { readState, writeState } from "../../platform/state.js";
import { CstError } from "../../text/errors.js";

/** What a project's tests want of this machine, and cst withholds from them. */
export interface Needs {
  services: HostService[];
  variables: string[];
  /** Env files that only the user's checkout has, relative to it. */
  files?: string[];
  /** Credential files that the sandbox hides, as `allowRead` would name them. */
  hidden?: string[];
}

/** What a test can be given a stand-in for. */
export type Withheld = Required<Omit<Needs, "hidden">>;

/** Tests that start containers need the whole host network, as no list could name their random ports. */
const CONTAINER_ENGINE = /(docker|podman)[^/]*\.sock$/;

const answersSchema = z.object({
  version: z.literal(1),
  hostServices: z.array(hostServiceSchema),
  hostNetwork: z.boolean(),
  passEnv: z.array(z.string()),
  copy: z.array(z.string()).default([]),
  allowRead: z.array(z.string()).default([]),
  doWithout: z.array(z.union([z.int(), z.string()])),
});

export function describeNeeds(needs: Needs): string {
  return `The project's tests need ${listed(needs)}, which cst withholds from checks.`;
}

/** For a command that failed, and had looked for these. */
export function withheldHint(needs: Needs, config: SandboxConfig): string | undefined {
  if (needs.services.length + needs.variables.length === 0) return undefined;
  return `cst withholds ${listed(needs)}. To allow it, add to .cst/config.json: ${configLine(needs, true, config)}`;
}

function listed({ services, variables, files = [], hidden = [] }: Needs): string {
  const names = [
    ...services.map((service) =>
      typeof service === "number" ? `port ${service} of this machine` : `the socket ${service}`,
    ),
    ...(startsContainers(services) ? ["this machine's network"] : []),
    ...variables.map((name) => `the variable ${name}`),
    ...[...files, ...hidden].map((path) => `your file ${path}`),
  ];
  return new Intl.ListFormat("en").format(names);
}

/** For when nobody can be asked. */
export function unmetNeeds(needs: Needs, config: SandboxConfig): CstError {
  return new CstError(
    "host-needed",
    describeNeeds(needs),
    [
      `To allow it, also to tests that an agent writes, add to .cst/config.json: ${configLine(needs, true, config)}`,
      `To go on without: ${configLine(needs, false, config)}`,
    ].join("\n"),
  );
}

/** The config line to paste. It repeats the values already set, since the pasted list replaces the old one. */
function configLine(needs: Needs, allowed: boolean, config: SandboxConfig): string {
  const fields = Object.entries(settingsFor(needs, allowed, config));
  return `"sandbox": { ${fields.map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(", ")} }`;
}

/** Kept with the repository's state: an answer about this machine is not for everyone who clones the project. */
function answersFile({ stateDir }: Repository): string {
  return join(stateDir, "host-access.json");
}

export function rememberAnswer(repository: Repository, needs: Needs, allowed: boolean): void {
  const earlier = readAnswers(repository);
  writeState(answersFile(repository), { ...earlier, ...settingsFor(needs, allowed, earlier) });
}

/** The settings with the user's answers added. Config's own `doWithout` takes back an earlier yes. */
export function withAnswers(repository: Repository, config: SandboxConfig): SandboxConfig {
  const answers = readAnswers(repository);
  const granted = <T extends HostService>(items: T[]) =>
    items.filter((item) => !config.doWithout.includes(item));
  const hostServices = granted(answers.hostServices);
  return {
    ...config,
    hostServices: union(config.hostServices, hostServices),
    hostNetwork: config.hostNetwork || (answers.hostNetwork && startsContainers(hostServices)),
    passEnv: union(config.passEnv, granted(answers.passEnv)),
    allowRead: union(config.allowRead, granted(answers.allowRead)),
    copy: union(
      config.copy,
      answers.copy.filter((pattern) => !config.doWithout.includes(pattern.slice(1))),
    ),
    doWithout: union(config.doWithout, answers.doWithout),
  };
}

function readAnswers(repository: Repository): z.infer<typeof answersSchema> {
  const stored = readState(answersFile(repository), answersSchema);
  return (
    stored ??
    answersSchema.parse({ version: 1, hostServices: [], hostNetwork: false, passEnv: [], doWithout: [] })
  );
}

function settingsFor(
  { services, variables, files = [], hidden = [] }: Needs,
  allowed: boolean,
  current: Pick<SandboxConfig, "hostServices" | "passEnv" | "copy" | "allowRead" | "doWithout">,
) {
  if (!allowed)
    return { doWithout: union(current.doWithout, [...services, ...variables, ...files, ...hidden]) };
  return {
    ...(services.length > 0 && { hostServices: union(current.hostServices, services) }),
    ...(startsContainers(services) && { hostNetwork: true }),
    ...(variables.length > 0 && { passEnv: union(current.passEnv, variables) }),
    ...(files.length > 0 && { copy: union(current.copy, files.map(patternFor)) }),
    ...(hidden.length > 0 && { allowRead: union(current.allowRead, hidden) }),
  };
}

/** Without the slash, `.env` would copy that of every subfolder too. */
function patternFor(path: string): string {
  return `/${path}`;
}

function startsContainers(services: HostService[]): boolean {
  return services.some((service) => CONTAINER_ENGINE.test(String(service)));
}

function union<T>(one: T[], other: T[]): T[] {
  return [...new Set([...one, ...other])];
}
