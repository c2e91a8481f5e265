import { join } from "node:path";
import { expect, vi } from "vitest";
import { bash, CHECK, FIXED, scenario, TASK, WRONG, write } from "../../helpers/agents.js";
import { testWith } from "../../helpers/programs.js";
import { testFile, usersServer } from "../../helpers/services.js";
import { openTerminal } from "../../helpers/terminal.js";

const testPrivate = testWith("bwrap", "socat", "curl");

const databaseTest = ({ port }, before = "") => ({
  "test/db.test.js": testFile(
    "reads",
    `${before}\nassert.equal(await (await fetch("http://localhost:${port}")).text(), "rows");`,
  ),
});

testPrivate(
  "the user's servers verify no wrong work, and neither the agent nor its tests reach them",
  async () => {
    const dev = await usersServer("5");
    const served = `const { add } = await import("../add.js");
const server = (await import("node:http")).createServer((_, response) => response.end(String(add(2, 3))));
server.on("error", () => {}).listen(${dev.port}, "127.0.0.1").unref();
assert.equal(await (await fetch("http://127.0.0.1:${dev.port}")).text(), "5");`;
    const database = await usersServer("rows");
    const w = await scenario(
      {
        developer: [
          [
            bash("curl -sS --noproxy '*' --unix-socket ~/docker.sock http://docker/"),
            ...write("add.js", WRONG),
            ...write("test/db.test.js", databaseTest(database)["test/db.test.js"]),
          ],
        ],
      },
      { "test/add.test.js": testFile("adds", served) },
    );
    const docker = await usersServer("containers", join(w.home, "docker.sock"));

    const { json } = await w.compose("--max-iterations", "1");

    expect(json).toMatchObject({ outcome: "failed", network: "private", checks: [{ status: "failed" }] });
    expect(json.checks[0].excerpt).toContain("'6' == '5'");
    expect(JSON.stringify(w.requests)).toContain("curl: (7)");
    expect([dev.calls, database.calls, docker.calls]).toEqual([0, 0, 0]);
  },
);

testPrivate("unattended, a slow suite's need stops the run unpaid, with a line that then works", async () => {
  const database = await usersServer("rows");
  const slow = `if (!process.env.QUICK) await new Promise((done) => setTimeout(done, 3500));`;
  // As a driver does, it knows the port without the project naming it.
  const w = await scenario({}, databaseTest({ port: `" + (${database.port - 1} + 1) + "` }, slow));

  const stopped = await w.cst(["compose", TASK, ...CHECK]);
  expect([stopped.exitCode, w.requests.length, database.calls], stopped.stderr).toEqual([2, 0, 0]);
  const [line] = /"sandbox": .*/.exec(stopped.stderr);
  expect(line).toBe(`"sandbox": { "hostServices": [${database.port}] }`);

  w.write({ ".cst/config.json": `{ ${line} }` });
  Object.assign(w.env, { QUICK: "1" });
  expect((await w.compose()).json).toMatchObject({ outcome: "verified", network: "shared" });
  expect((await w.cst(["compose", "show"])).stdout).toContain("one at a time");
});

testWith(
  "bwrap",
  "socat",
  "tmux",
)("at a terminal it asks once, and leaves the checkout alone", async () => {
  const database = await usersServer("rows");
  const w = await scenario({}, databaseTest(database));
  const terminal = openTerminal(w, ["compose", TASK, ...CHECK]);
  await terminal.shows(`need port ${database.port} of this machine`);
  expect([w.requests.length, database.calls]).toEqual([0, 0]);
  await terminal.type("y");
  await terminal.shows("already fails");
  await vi.waitFor(() => expect(w.requests.length).toBeGreaterThan(0), { timeout: 60_000 });
  expect(w.git("status", "--porcelain")).toBe("");

  w.write({ "add.js": FIXED });
  expect((await w.cstJson(["verify", ...CHECK])).json).toMatchObject({ outcome: "verified" });
});
