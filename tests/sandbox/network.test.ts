import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { sandboxConfigSchema } from "../../src/platform/config/sandbox.js";
import { findProgram } from "../../src/platform/programs.js";
import { runConfined } from "../../src/sandbox/confine/run.js";
import { packetBytes, parsePacket } from "../../src/sandbox/network/gateway/packet.js";
import { hostSockets } from "../../src/sandbox/network/sockets.js";
import { pathWith, testWith } from "../helpers/programs.js";
import { usersServer } from "../helpers/services.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";
import { verifierFor } from "../verify/trial.js";

const testPrivate = testWith("bwrap", "socat", "curl");

function createTree(files = undefined) {
  const workspace = createWorkspace(files);
  const tree = join(workspace.scratch, "tree");
  workspace.git("worktree", "add", "-q", "--detach", tree);
  const run = async (command, config = {}) =>
    (await runConfined(command, { tree, config: sandboxConfigSchema.parse(config) })).output;
  return { ...workspace, tree, run };
}

/** Serves itself at `address`, a port or a path, and prints what it gets from there. */
const selfServed = (address) => `node -e '
  const address = ${JSON.stringify(address)};
  net.createServer((socket) => socket.end("own")).unref().listen(address, () =>
    setTimeout(() => net.connect(address).pipe(process.stdout), 300))'`;

testPrivate("two checks and the user's server all have the same port", async () => {
  const { run } = createTree();
  const server = await usersServer("user's");
  const outputs = await Promise.all([run(selfServed(server.port)), run(selfServed(server.port))]);
  expect([outputs, server.calls]).toEqual([["own", "own"], 0]);
});

testPrivate("config opens one port, or the whole network", async () => {
  const { run } = createTree();
  const [one, other] = [await usersServer("one"), await usersServer("other")];
  const command = `curl -s localhost:${one.port} 127.0.0.1:${other.port}`;
  expect(await run(command)).toBe("");
  expect(await run(command, { hostServices: [one.port] })).toBe("one");
  expect(await run(command, { hostNetwork: true })).toBe("oneother");
});

testPrivate("the user's settings open a registry or a proxy, and the tree's own do not", async () => {
  const { run, tree, home } = createTree({ "package.json": {} });
  const { port } = await usersServer("served");
  const command = `curl -s localhost:${port}`;
  writeFiles(tree, { ".npmrc": `registry=http://localhost:${port}\nproxy=http://localhost:${port}\n` });
  expect(await run(command)).toBe("");
  for (const [file, text] of Object.entries({
    ".npmrc": `\uFEFFhttps-proxy = http://127.0.0.1:${port}/\r\n`,
    ".config/git/config": `[http]\n\tproxy = localhost:${port}\n`,
    ".m2/settings.xml": `<proxy>\n<host>localhost</host><port>${port}</port></proxy>`,
    ".gradle/gradle.properties": `systemProp.https.proxyHost=localhost\nsystemProp.https.proxyPort=${port}\n`,
  })) {
    vi.stubEnv("npm_config_userconfig", undefined);
    writeFiles(home, { [file]: text });
    expect(await run(command), file).toBe("served");
    writeFiles(home, { [file]: null });
  }
});

testPrivate("the user's sockets are closed unless config opens them, and a test's own work", async () => {
  const { run, home } = createTree();
  const server = await usersServer("user's", join(home, "daemon.sock"));
  const command = `curl -s --unix-socket ${server.path} http://daemon/`;
  expect(await run(`${command}; ${selfServed("/tmp/own.sock")}; ${selfServed("own.sock")}`)).toBe("ownown");
  expect(await run(command, { hostNetwork: true })).toBe("");
  expect(server.calls).toBe(0);
  expect(await run(command, { hostServices: ["~/daemon.sock"] })).toBe("user's");
  vi.stubEnv("SSH_AUTH_SOCK", server.path);
  expect(await run(command, { passEnv: ["SSH_AUTH_SOCK"] })).toBe("user's");
});

testPrivate("a socket that vanishes as the sandbox is made fails no command", async () => {
  const { run, home, scratch } = createTree();
  const { path } = await usersServer("", join(home, "brief.sock"));
  const bin = join(scratch, "bin");
  writeFiles(bin, {
    bwrap: `#!/bin/sh\ncase "$*" in *brief.sock*) rm -f ${path};; esac\nexec ${findProgram("bwrap")} "$@"`,
  });
  chmodSync(join(bin, "bwrap"), 0o755);
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  expect([await run("echo ran"), existsSync(path)]).toEqual(["ran\n", false]);
});

testPrivate("the sockets that end with another run's session are not among those to close", async () => {
  const { root, scratch } = createTree();
  const names = ["daemon.sock", "srt-mux-71-0.sock", "cst-redactor-a1/socket", "cst-5846b7/cc-socks/71.sock"];
  for (const path of names.map((name) => join(scratch, name))) {
    mkdirSync(dirname(path), { recursive: true });
    await usersServer("", path);
  }
  const closed = hostSockets(root, sandboxConfigSchema.parse({}));
  expect(closed.filter((path) => path.startsWith(scratch))).toEqual([join(scratch, "daemon.sock")]);
});

test("build tools are told to use no daemon of the user's", async () => {
  const { run } = createTree({ "build.gradle": "", "package.json": {}, "Cargo.toml": "", "pom.xml": "" });
  vi.stubEnv("GRADLE_OPTS", "-Xmx1g");
  vi.stubEnv("RUSTC_WRAPPER", "/usr/bin/sccache");
  expect(await run('echo "$GRADLE_OPTS [$RUSTC_WRAPPER] $NX_DAEMON ${MVND_DAEMON_STORAGE#$TMPDIR}"')).toMatch(
    /^-Xmx1g -Dorg.gradle.daemon=false .*\[\] false \/mvnd$/m,
  );
});

test("without a sandbox, checks take turns, say so, and each have a temporary folder", async () => {
  const w = createWorkspace();
  const log = join(w.scratch, "turns");
  const check = `echo "start $TMPDIR" >>${log}; sleep 0.4; echo end >>${log}`;
  const verifiers = [
    await verifierFor(w, [check]),
    await verifierFor(w, [check], { tree: join(w.scratch, "2") }),
  ];
  const head = w.git("rev-parse", "HEAD");
  const path = process.env.PATH;
  vi.stubEnv("PATH", pathWith(w, "git", "sh", "sleep"));
  const results = await Promise.all(verifiers.map((verifier) => verifier.runChecks(head, [check])));
  vi.stubEnv("PATH", path);

  expect(results.flat()).toMatchObject([{ network: "shared" }, { network: "shared" }]);
  const [, first, second] = /^start (.+)\nend\nstart (.+)\nend\n$/.exec(readFileSync(log, "utf8"));
  expect(first).not.toBe(second);
  expect(existsSync(first)).toBe(false);
});

test("a service that is neither a port nor a full path is refused by name", () => {
  for (const service of ["5432", "postgres", 0, 70_000])
    expect(sandboxConfigSchema.safeParse({ hostServices: [service] }).error?.message).toContain(
      "such as 5432",
    );
});

test("a packet reads back as it was written, and no bytes make the reader throw", () => {
  const end = fc.record({ host: fc.ipV4(), port: fc.nat(65_535) });
  fc.assert(
    fc.property(end, end, fc.uint8Array({ minLength: 20 }), (from, to, bytes) => {
      const segment = Buffer.from(bytes);
      parsePacket(Buffer.concat([Buffer.of(0x45), segment]));
      const read = parsePacket(packetBytes({ protocol: 6, from, to, segment }));
      expect(read).toMatchObject({ from: { ...from }, to: { ...to } });
      expect(read.segment.subarray(18)).toEqual(segment.subarray(18));
    }),
    { seed: 1 },
  );
});
