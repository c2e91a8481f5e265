import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { standInFile } from "../../src/verify/needs/env-files.js";
import { holdsAddress, mentionedIn } from "../../src/verify/needs/mentions.js";
import { BROKEN_PROJECT, FIXED } from "../helpers/agents.js";
import { testWith } from "../helpers/programs.js";
import { testFile, usersServer } from "../helpers/services.js";
import { createWorkspace, writeFiles } from "../helpers/workspace.js";
import { verifierFor } from "./trial.js";

const testPrivate = testWith("bwrap", "socat");

/** The project with a bug, and one more test. */
async function withTest(body, options = {}) {
  const w = createWorkspace({ ...BROKEN_PROJECT, "test/a.test.js": testFile("more", body) });
  return { w, verifier: await verifierFor(w, ["node --test"], options) };
}

const reachable = (address) => `const { connect } = await import("node:net");
const up = await new Promise((done) => connect(${address}, function () { this.destroy(); done(true); }).on("error", () => done(false)));`;

testPrivate("a test that skips itself for want of a port is found out, and a yes runs it", async () => {
  const server = await usersServer("rows");
  const { w, verifier } = await withTest(`${reachable(server.port)}\nif (!up) t.skip();`);
  const needs = await verifier.needs();
  expect([needs, server.calls]).toEqual([{ services: [server.port], variables: [] }, 0]);
  await expect(verifier.verify(w.commit({ "add.js": FIXED }))).rejects.toMatchObject({ code: "host-needed" });

  await verifier.answer(needs, true);
  expect(await verifier.needs()).toBeUndefined();
  expect(server.calls).toBe(1);
});

testPrivate("so is one that needs a socket, and a no is remembered", async () => {
  const w = createWorkspace();
  const server = await usersServer("rows", join(w.home, ".s.PGSQL.5499"));
  vi.stubEnv("PGHOST", w.home);
  w.commit({
    "a.test.mjs": testFile("db", `${reachable('process.env.PGHOST + "/.s.PGSQL.5499"')}\nassert(up);`),
  });
  const verifier = await verifierFor(w, ["node --test"]);
  const needs = await verifier.needs();
  expect(needs).toEqual({ services: [server.path], variables: [] });

  await verifier.answer(needs, false);
  const later = await verifierFor(w, ["node --test"], { tree: join(w.scratch, "later") });
  expect([await later.needs(), later.progress, server.calls]).toEqual([undefined, [], 0]);
});

testPrivate("so is one that reads another project's hidden file, unless it only warns of that", async () => {
  const read =
    'const { readFileSync } = await import("node:fs"); readFileSync(process.env.HOME + "/api/.env");';
  const w = createWorkspace({
    "reads.test.mjs": testFile("reads", read),
    "warns.test.mjs": testFile(
      "warns",
      `try { ${read} } catch (e) { console.log("warning: " + e); } assert(false);`,
    ),
  });
  writeFiles(w.home, { "api/.env": "API_TOKEN=Kd82nXq0Lp93Zr71\n" });
  const warning = await verifierFor(w, ["node --test warns.test.mjs"], { tree: join(w.scratch, "other") });
  expect(await warning.needs()).toBeUndefined();

  const verifier = await verifierFor(w, ["node --test reads.test.mjs"]);
  const needs = await verifier.needs();
  expect(needs).toEqual({ services: [], variables: [], hidden: ["~/api/.env"] });
  const commit = w.commit({ "add.js": FIXED });
  await expect(verifier.verify(commit)).rejects.toMatchObject({
    code: "host-needed",
    hint: expect.stringContaining('"allowRead": ["~/api/.env"]'),
  });

  await verifier.answer(needs, true);
  expect((await verifier.verify(commit)).checks).toMatchObject([{ status: "passed" }]);
});

testPrivate("of the removed variables, only the one that is needed is named, with its port", async () => {
  const server = await usersServer("rows");
  const url = `postgres://app:Kd82nXq0Lp93@localhost:${server.port}/app`;
  const { verifier } = await withTest(`process.env.GH_TOKEN;
if (!process.env.DATABASE_URL) return t.skip();
await fetch("http://localhost:${server.port + 1}/" + process.env.DATABASE_URL.length).catch(() => {});`);
  vi.stubEnv("DATABASE_URL", url);
  vi.stubEnv("GH_TOKEN", "forge-dummy");
  expect(await verifier.needs()).toEqual({ services: [server.port], variables: ["DATABASE_URL"] });
  expect(server.calls).toBe(0);
});

test("a test that fails with a stand-in too needs its variable if it compares that", async () => {
  const { verifier } = await withTest(`assert.equal(process.env.SHOP_API_KEY?.slice(0, 9), "Kd82nXq0L");`);
  vi.stubEnv("SHOP_API_KEY", "Kd82nXq0Lp93MzA7vB51");
  expect(await verifier.needs()).toEqual({ services: [], variables: ["SHOP_API_KEY"] });
});

test("tests that read the user's ignored env file need it, and get a stand-in until a yes", async () => {
  const w = createWorkspace({
    ".gitignore": ".env*\n",
    "a.test.mjs": testFile(
      "settings",
      `const text = (await import("node:fs")).readFileSync(".env", "utf8");
assert.match(text, /MODE=sandbox/);
assert.match(text, /SHOP_KEY=Kd82/, "wrong key of " + text.length + " bytes");`,
    ),
    "deploy.sh": "cat .env.production\n",
  });
  w.write({ ".env": "\uFEFFMODE=sandbox\r\nSHOP_KEY=Kd82nXq0Lp93MzA7vB51\r\n", ".env.production": "A=1" });
  expect(standInFile(join(w.root, ".env"))).toBe(`MODE=sandbox\nSHOP_KEY=${"0".repeat(20)}\n`);
  const verifier = await verifierFor(w, ["node --test"]);
  const needs = await verifier.needs();
  expect(needs).toEqual({ services: [], variables: [], files: [".env"] });
  await expect(verifier.verify(w.commit({ "a.txt": "" }))).rejects.toMatchObject({
    hint: expect.stringMatching(/"copy": \["\/.env"\].*"doWithout": \[".env"\]/s),
  });

  await verifier.answer(needs, true);
  expect([await verifier.needs(), await verifier.baseline()]).toMatchObject([
    undefined,
    [{ status: "passed" }],
  ]);
});

test("an env file that failing tests load and do not miss is no need", async () => {
  const { w, verifier } = await withTest(`(await import("node:fs")).existsSync(".env");`);
  w.write({ ".env": "SHOP_KEY=Kd82nXq0Lp93MzA7vB51" });
  expect(await verifier.needs()).toBeUndefined();
  expect(verifier.progress.at(-1)).toContain("with stand-ins");
});

test("a failing test that only prints a variable does not need it", async () => {
  const { verifier } = await withTest(
    `assert.equal(1, 2, "password=" + process.env.SHOP_API_KEY + " at " + process.env.DATABASE_URL + " now");`,
  );
  vi.stubEnv("SHOP_API_KEY", "Kd82nXq0Lp93MzA7vB51");
  vi.stubEnv("DATABASE_URL", "postgres://app:Kd82nXq0Lp93@db.example/app");
  expect(await verifier.needs()).toBeUndefined();
  expect(verifier.progress.at(-1)).toContain("with stand-ins");
});

testPrivate("a plain bug is no need, whatever else the tests try or the code names", async () => {
  const [probed, own] = [await usersServer(""), await usersServer("")];
  const { verifier } =
    await withTest(`if (!process.env.GH_TOKEN) console.log("No GH_TOKEN, so nothing is uploaded");
await fetch("http://127.0.0.1:${probed.port}").catch(() => {});
const url = "http://127.0.0.1:${own.port}";
await assert.rejects(fetch(url));
(await import("node:http")).createServer((_, response) => response.end()).listen(${own.port}).unref();
await fetch(url);`);
  vi.stubEnv("GH_TOKEN", "forge-dummy");
  expect(await verifier.needs()).toBeUndefined();
  const started = verifier.progress.length;
  expect(await verifier.needs()).toBeUndefined();
  expect([verifier.progress.length, probed.calls, own.calls]).toEqual([started, 0, 0]);
});

testPrivate("a set-up command that fails for want of a port names the line", async () => {
  const { port } = await usersServer("rows");
  const setup = `node -e 'net.connect(${port})'`;
  const { verifier } = await withTest("", { config: { sandbox: { setup, hostServices: [1] } } });
  await expect(verifier.baseline()).rejects.toMatchObject({
    hint: expect.stringContaining(`"sandbox": { "hostServices": [1,${port}] }`),
  });
});

test("a driver among the dependencies is a sign of its default port", async () => {
  const w = createWorkspace({
    "package.json": { dependencies: { pg: "8", "@elastic/elasticsearch": "8" } },
    "go.mod": "require github.com/nats-io/nats.go v1.37.0",
  });
  const withheld = { services: [5432, 9200, 4222, 6379], variables: [], files: [] };
  expect((await mentionedIn(w.root, "HEAD", "", withheld)).services).toEqual([5432, 9200, 4222]);
});

test("a base that needs nothing of what is withheld is waited for, and runs once", async () => {
  const { verifier } = await withTest("");
  vi.stubEnv("GH_TOKEN", "forge-dummy");
  expect([await verifier.mayHaveNeeds(), await verifier.needs()]).toEqual([true, undefined]);
  expect(verifier.progress).toEqual(["node --test (on the base)"]);
});

test.each([
  ["postgres://u:p@localhost/db", 5432, true],
  ["postgresql+psycopg://u:p@127.0.0.1:6543/db", 6543, true],
  ["postgres://u:p@db.example.com:5432/db", 5432, false],
  ["redis://localhost", 5432, false],
  ["unix:///run/docker.sock", "/run/docker.sock", true],
  ["80", 80, false],
])("%s leads to %s: %s", (value, service, expected) => {
  expect(holdsAddress(value, service)).toBe(expected);
});
