import { execa } from "execa";
import type { ForgeKind } from "../platform/config/forge.js";
import type { Config } from "../platform/config/schema.js";
import { tryGit } from "../platform/git.js";
import { remoteNames } from "../platform/git-queries.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import type { Address } from "./address.js";
import type { HostedRepository, Remote, Remotes } from "./forge.js";
import { ALL_FORGES, anyForge, FORGES } from "./index.js";
import { forgeKindOf, readAddress, repositoryAt, sameRepository, sameSite } from "./sites.js";

/**
 * The remotes that get the pull request and its branch. A fork's parent is never chosen unasked: a
 * private fork's work would go public.
 */
export async function chooseRemotes({ root }: Repository, { forge }: Config): Promise<Remotes> {
  const names = await remoteNames(root);
  for (const [field, name] of Object.entries({ remote: forge.remote, pushRemote: forge.pushRemote })) {
    if (name === undefined || names.includes(name)) continue;
    throw new CstError(
      "remote-missing",
      `"forge.${field}" names the remote ${name}, which this repository does not have.`,
      `Add it with git remote add, or name one of these: ${names.join(", ") || "there are none"}`,
    );
  }
  const name = forge.remote ?? (names.length === 1 ? names[0] : names.find((each) => each === "origin"));
  if (name === undefined) {
    throw names.length === 0
      ? unknownForge("This repository has no remote.", "Add one: git remote add origin URL")
      : unknownForge(
          `None of the remotes ${names.join(", ")} is called origin.`,
          'Choose one in .cst/config.json: { "forge": { "remote": "NAME" } }',
        );
  }
  const base = await readRemote(root, name, forge.kind);
  if (!base) {
    throw unknownForge(
      `cst cannot tell which ${anyForge()} repository the remote ${name} is.`,
      `Check its URL with git remote -v. For a server of your own, set "forge": { "kind": ${anyForge(({ kind }) => `"${kind}"`)} } in .cst/config.json.`,
    );
  }

  const pushDefault = (await tryGit(root, ["config", "--get", "remote.pushDefault"])).stdout;
  for (const candidate of forge.pushRemote ? [forge.pushRemote] : [pushDefault, "origin", name]) {
    const head = names.includes(candidate) && (await readPushRemote(root, candidate, base.kind));
    if (head && (FORGES[base.kind].takesForks ? sameSite : sameRepository)(base, head)) return { base, head };
  }
  throw new CstError(
    "remote-mismatch",
    `The remote ${forge.pushRemote ?? name} pushes to a place from which no pull request can reach ${base.path}.`,
    'Compare the URLs in git remote -v, and set "forge.pushRemote" to a remote on the same server.',
  );
}

/** Every remote that is on a forge. */
export async function knownRemotes({ root }: Repository, { forge }: Config): Promise<Remote[]> {
  const remotes = await Promise.all(
    (await remoteNames(root)).map((name) => readRemote(root, name, forge.kind)),
  );
  return remotes.filter((remote) => remote !== undefined);
}

function unknownForge(message: string, hint: string): CstError {
  return new CstError("forge-unknown", message, hint);
}

async function readRemote(root: string, name: string, kind?: ForgeKind): Promise<Remote | undefined> {
  const found = await identify([await setting(root, name, "url"), await expandedUrl(root, name)], kind);
  return found && { ...found, name, source: name };
}

async function readPushRemote(root: string, name: string, kind: ForgeKind): Promise<Remote | undefined> {
  const [remote, written] = await Promise.all([readRemote(root, name, kind), setting(root, name, "pushurl")]);
  if (!written) return remote;
  const source = await expandedUrl(root, name, "--push");
  const found = await identify([written, source], kind);
  return found && (remote && sameRepository(remote, found) ? remote : { ...found, name, source });
}

async function setting(root: string, name: string, key: string): Promise<string> {
  return (await tryGit(root, ["config", "--get-all", `remote.${name}.${key}`])).stdout.split("\n")[0] ?? "";
}

async function expandedUrl(root: string, name: string, ...flags: string[]): Promise<string> {
  return (await tryGit(root, ["remote", "get-url", ...flags, "--", name])).stdout;
}

/** `insteadOf` may turn a forge's URL into a mirror's, or a shorthand into a forge's, so both spellings count. */
async function identify(urls: string[], fallback?: ForgeKind): Promise<HostedRepository | undefined> {
  const addresses = await Promise.all(urls.flatMap((url) => readAddress(url) ?? []).map(withoutAlias));
  for (const address of addresses) {
    const kind = forgeKindOf(address);
    const found = kind && repositoryAt(address, kind);
    if (found) return found;
  }
  const last = addresses.at(-1);
  return fallback && last && repositoryAt(last, fallback);
}

/** People with two accounts write `git@github-work:…` or `git@github.com-work:…`, and map it in ssh's config. */
async function withoutAlias(address: Address): Promise<Address> {
  const isPublic = ALL_FORGES.some(({ publicSite }) => publicSite.test(`https://${address.host}`));
  if (address.scheme !== "ssh" || isPublic) return address;
  const { stdout } = await execa("ssh", ["-G", "--", address.host], {
    stdin: "ignore",
    reject: false,
    timeout: 5000,
  });
  const real = readAddress(`ssh://${/^hostname (\S+)$/m.exec(stdout ?? "")?.[1] ?? address.host}`);
  // A real name that ssh maps to a bare IP address is still the better name for the web server.
  const isBetter = real && (!address.host.includes(".") || forgeKindOf(real));
  return isBetter ? { ...address, host: real.host } : address;
}
