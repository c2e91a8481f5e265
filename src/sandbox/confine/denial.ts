import { homedir } from "node:os";
import { basename, dirname } from "node:path";
import { withTilde } from "../../platform/paths.js";
import { isInside, realTarget, statsOf } from "../../platform/real-path.js";
import { homeCredentialPaths, isCredentialFile } from "../../privacy/secrets/credential-files.js";
import { allowingLine } from "../guard/policy.js";

const REFUSED_WRITE = /read-only file system|\bEROFS\b|operation not permitted/i;
const REFUSED_READ = /permission denied|\bEACCES\b|operation not permitted/i;
const REFUSED_HOST = /\bdeny network-outbound ([\w.-]+)/;

/** For output that shows a refusal by the sandbox, the config line that would allow it. */
export function denialHint(output: string): string | undefined {
  const host = REFUSED_HOST.exec(output)?.[1];
  if (host) return `The sandbox refused a connection to ${host}. ${allowingLine("allowDomains", host)}`;
  const lines = output.split("\n");
  const [hidden] = hiddenFilesIn(lines);
  if (hidden)
    return `The sandbox hides ${hidden}, as it holds credentials. ${allowingLine("allowRead", withTilde(hidden))}`;
  for (const [index, line] of lines.entries()) {
    const [sign] = REFUSED_WRITE.exec(line) ?? [];
    // Only macOS refuses a write with EPERM; elsewhere that is not the sandbox's doing.
    if (!sign || (/permitted/i.test(sign) && process.platform !== "darwin")) continue;
    // Cargo names the path a few lines above the cause.
    const path = lines
      .slice(Math.max(0, index - 3), index + 1)
      .map(lastPath)
      .findLast(Boolean);
    // Git's directory stays read-only whatever the config says.
    if (!path || /\/\.git(\/|$)/.test(path)) continue;
    // A name such as .node-spawn-wrap-27-e0d40b59789b is new each time, so no line could allow it.
    const fix =
      dirname(path) === homedir() && /\d[\da-f-]{5}/.test(basename(path))
        ? "Give the command a home of its own: start it with HOME=$TMPDIR"
        : allowingLine("allowWrite", folderToAllow(path));
    return `The sandbox refused a write to ${path}. ${fix}`;
  }
  return undefined;
}

/** The credential files that these lines of output say could not be read. */
export function hiddenFilesIn(lines: string[]): string[] {
  const unread = lines.filter((line) => REFUSED_READ.test(line)).flatMap((line) => lastPath(line) ?? []);
  return [...new Set(unread)].slice(0, 20).filter(isHidden);
}

function isHidden(path: string): boolean {
  if (!statsOf(path)) return false;
  return isCredentialFile(path) || homeCredentialPaths().some((each) => isInside(each, realTarget(path)));
}

function lastPath(line: string): string | undefined {
  const matches = [...line.slice(0, 4000).matchAll(/['"`‘](\/[^'"`’]+)['"`’]|\s(\/[^\s:'"]+)/g)];
  const last = matches.at(-1);
  return last?.[1] ?? last?.[2];
}

/** The path's folder, unless that would open all of HOME, of its caches or of the system. */
function folderToAllow(path: string): string {
  const short = withTilde(path);
  return /^(\/[^/]*|~(\/\.(cache|config|local(\/share)?))?)$/.test(dirname(short)) ? short : dirname(short);
}
