import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { peekFolder } from "../../platform/folders.js";
import { isInside } from "../../platform/real-path.js";
import { expandPath, home, settingsIn } from "../../platform/user-settings.js";
import { orNothing } from "../../text/errors.js";

/** Programs look up names and users, log, and open windows through these. */
const SYSTEM =
  /^\/run\/(nscd|avahi-daemon|systemd\/(resolve|userdb|journal))\/|^\/var\/(lib\/sss|run\/nscd)\/|^\/(dev|nix)\/|\/\.X11-unix\/|\/wayland-\d+$/;
/**
 * Those of sandboxes and of runs' own sessions, which come and go all the time. An agent's command would fail
 * whenever another job of its batch ended just as bwrap was covering one of them.
 */
const SHORT_LIVED =
  /\/(claude-(http|socks)-\w+|srt-mux-[\d-]+)\.sock$|\/cst-((net|redactor)-\w+|\w+\/cc-socks)\/[^/]+$/;
const DATABASE = /^(\.s\.PGSQL\.\d+|(mysql|mariadb|mongodb|redis|memcached)[\w.-]*\.sock)$/;
const NAMED_BY = [
  "SSH_AUTH_SOCK",
  "DOCKER_HOST",
  "CONTAINER_HOST",
  "DBUS_SESSION_BUS_ADDRESS",
  "WATCHMAN_SOCK",
];

/** The sockets that config opens: those it lists, and those that a variable which it lets through names. */
export function allowedSockets(tree: string, config: SandboxConfig): string[] {
  const listed = config.hostServices.filter((service) => typeof service === "string");
  return [...listed.map((path) => expandPath(path, tree)), ...socketsNamedBy(config.passEnv)].flatMap(
    (path) => orNothing(() => realpathSync(path)) ?? [],
  );
}

/** The Unix sockets of the user's servers, agents and daemons, less those that config opens. */
export function hostSockets(tree: string, config: SandboxConfig): string[] {
  const open = [tree, ...allowedSockets(tree, config)];
  const listening = settingsIn(["/proc/net/unix"], /^\S+ \w+ \w+ 00010000 \w+ \w+ +\d+ (\/.*)/gm);
  const sockets = [...listening, ...usualSockets(), ...socketsNamedBy(NAMED_BY)]
    .flatMap((path) => orNothing(() => usableSocket(path)) ?? [])
    .filter(
      (path) => !SYSTEM.test(path) && !SHORT_LIVED.test(path) && !open.some((each) => isInside(each, path)),
    );
  return [...new Set(sockets)].sort();
}

/** Linux's list lacks a server that runs in a container, and macOS has no list. */
function usualSockets(): string[] {
  const runtime = process.env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
  const entries = (folder: string, pattern = /./) =>
    peekFolder(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));
  const folders = [
    ...["postgresql", "mysqld", "redis", "podman", "containerd"].map((name) => join("/var/run", name)),
    ...["keyring", "gnupg", "podman"].map((name) => join(runtime, name)),
    ...[".docker/run", ".docker/desktop", ".colima/default", ".orbstack/run", ".rd"].map((name) =>
      home(name),
    ),
    process.env.GNUPGHOME || home(".gnupg"),
  ];
  return [
    ...["/var/run/docker.sock", join(runtime, "docker.sock"), join(runtime, "bus")],
    ...folders.flatMap((folder) => entries(folder)),
    ...[...new Set(["/tmp", tmpdir()])].flatMap((folder) => entries(folder, DATABASE)),
  ];
}

/** From values such as `/run/agent`, `unix:///run/docker.sock` and `unix:path=/run/bus,guid=1`. */
function socketsNamedBy(variables: string[]): string[] {
  return variables
    .flatMap((name) => /^(?:unix:(?:path=)?)?(\/[^,;]+)/.exec(process.env[name] ?? "")?.[1] ?? [])
    .filter((path) => orNothing(() => usableSocket(path)));
}

function usableSocket(path: string): string | undefined {
  accessSync(path, constants.W_OK);
  return statSync(path).isSocket() ? realpathSync(path) : undefined;
}
