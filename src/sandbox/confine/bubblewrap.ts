import { existsSync, realpathSync, statSync } from "node:fs";
import type { HostService } from "../../platform/config/sandbox.js";
import { isInside } from "../../platform/real-path.js";
import { pinArguments } from "./pinned-folders.js";

export const ISOLATION = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  // Root would otherwise keep the right to mount the file system writable again.
  ...["--unshare-pid", "--die-with-parent", "--cap-drop", "ALL"],
];

/** What a confined command may touch. All paths are absolute and free of symlinks. */
export interface Boundary {
  writable: string[];
  /** Exceptions inside `writable`. */
  readOnly: string[];
  /** Files and folders that may not be read. */
  hidden: string[];
}

/** The user's Unix sockets, which a read-only mount does not stop a command from using. */
interface Sockets {
  closed: string[];
  open: string[];
  /** Sockets to put in the place of closed ones. */
  standIns: Map<HostService, string>;
}

/** `needed` are paths that must stay readable even if they lie in /tmp, which is replaced by an empty one. */
export function bubblewrapArguments(
  { writable, readOnly, hidden, pinned }: Boundary & { pinned: string[] },
  needed: string[],
  sockets: Sockets,
): string[] {
  const bind = (flag: string, paths: string[]) => paths.flatMap((path) => [flag, path, path]);
  const kept = keptInTmp([...needed, ...writable]);
  // The rest of /tmp is empty, and a test's own server may want the same path there.
  const visible = (path: string) => !isInside("/tmp", path) || kept.some((entry) => isInside(entry, path));
  const pins = pinned.filter(visible);
  return [
    ...ISOLATION,
    ...["--tmpfs", "/tmp"],
    ...bind("--ro-bind-try", kept),
    ...pins.flatMap((folder) => pinArguments(folder, hidden)),
    ...bind("--bind-try", writable),
    ...bind("--ro-bind-try", readOnly),
    ...sockets.closed.flatMap((path) => {
      const standIn = sockets.standIns.get(path);
      return standIn || visible(path) ? ["--ro-bind", standIn ?? "/dev/null", path] : [];
    }),
    ...hidden.flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return [];
      return stats.isDirectory() ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
    }),
    ...bind("--ro-bind-try", sockets.open),
    ...pins.flatMap((folder) => ["--remount-ro", folder]),
  ];
}

function keptInTmp(needed: string[]): string[] {
  const entries = needed
    .filter((path) => existsSync(path))
    .flatMap((path) => [path, realpathSync(path)])
    .flatMap((path) => /^\/tmp\/(?!\.\.?(\/|$))[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set([...entries, "/tmp/.X11-unix"])];
}
