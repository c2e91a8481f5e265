import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { projectRoot, testWith } from "../../helpers/programs.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

const testInWorld = testWith("bwrap", "socat", "curl", "ip", "unshare", "nsenter");

const PROBES = `get() { curl -sfm 20 "$@" || printf none; }
echo "uid=$(id -u) name=$(get http://far.test) tunnel=$(get -p http://far.test) registry=$(get localhost:4873)"
echo "loopback=$(get localhost:5432) own=$(get 203.0.113.1:5432) forced=$(get --noproxy '' 127.0.0.1:5432)"
`;

/** Clients that know nothing of proxies. */
const DIRECT = `import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
const text = (url) => fetch(url).then((response) => response.text(), (error) => error.cause.code);
const sent = randomBytes(20_000_000);
const echoed = await buffer(connect(7, "203.0.113.2").end(sent));
await once(createServer((_, response) => response.end("own")).listen(5432).unref(), "listening");
const many = await Promise.all(Array.from({ length: 50 }, () => text("http://far.test")));
console.log(\`fetch=\${[...new Set(many)]} echo=\${echoed.equals(sent)} closed=\${await text("http://far.test:81")}\`);
console.log(\`served=\${await text("http://203.0.113.1:5432")}\`);
`;

/** What a check prints under `cst verify` on the machine of world.sh. */
async function seenBy(check, { wrapper = [], env = {} } = {}) {
  const w = createWorkspace({ "package.json": {}, "probes.sh": PROBES, "direct.mjs": DIRECT });
  w.write({ "note.txt": "A change\n" });
  writeFiles(w.home, { ".npmrc": "registry=http://localhost:4873/\n" });
  w.write({ ".cst/config.json": { sandbox: { doWithout: [5432] } } });
  const { stdout, stderr } = await execa(
    "unshare",
    [
      ...["-rnm", "bash", join(projectRoot, "tests/fixtures/network/world.sh"), ...wrapper],
      ...["node", join(projectRoot, "bin/cst.js"), "verify", "--json", "--check", `${check}; exit 1`],
    ],
    { cwd: w.root, env: { ...w.env, ...env }, extendEnv: false, reject: false, stdin: "ignore" },
  );
  expect(stdout, stderr).toContain('"checks"');
  const { excerpt } = JSON.parse(stdout).checks[0];
  return {
    excerpt,
    ...Object.fromEntries([...excerpt.matchAll(/(\w+)=(\S*)/g)].map((match) => match.slice(1))),
  };
}

const CONFINED = { registry: "registry", loopback: "none", own: "none" };

for (const uid of ["0", "1000"]) {
  testInWorld(
    `user ${uid}'s check keeps the internet and the registry, and meets no other server`,
    async () => {
      const wrapper = uid === "0" ? [] : ["unshare", `--map-user=${uid}`, `--map-group=${uid}`];
      const seen = await seenBy("sh probes.sh; node direct.mjs", { wrapper });
      expect(seen, seen.excerpt).toMatchObject({
        ...CONFINED,
        uid,
        name: "internet",
        fetch: "internet",
        echo: "true",
        closed: "ECONNREFUSED",
        served: "own",
      });
    },
  );
}

const WITHOUT_DEVICE = ["sh", "-c", 'mount -t tmpfs none /dev/net && exec "$@"', "sh"];

testInWorld("where no network device can be made, a proxy leads out, but not to the host", async () => {
  const seen = await seenBy("sh probes.sh", { wrapper: WITHOUT_DEVICE });
  expect(seen, seen.excerpt).toMatchObject({
    ...CONFINED,
    name: "internet",
    tunnel: "internet",
    forced: "none",
  });
});

testInWorld("the user's own proxy on the host's loopback carries what goes outside", async () => {
  for (const wrapper of [[], WITHOUT_DEVICE]) {
    const seen = await seenBy("sh probes.sh", { wrapper, env: { http_proxy: "http://127.0.0.1:3128" } });
    expect(seen, seen.excerpt).toMatchObject({ name: "proxy", registry: "registry", loopback: "none" });
  }
});
