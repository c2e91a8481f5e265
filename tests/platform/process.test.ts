import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { supervise } from "../../src/platform/process.js";
import { scratchFolder } from "../helpers/workspace.js";

const sh = (script, options = {}) =>
  supervise(["sh", "-c", script], { cwd: "/", env: { PATH: process.env.PATH }, ...options });

test("a grandchild that holds stdout is ended, and the result is kept", async () => {
  const cwd = scratchFolder();

  const result = await sh("(sleep 0.5; touch late) & echo out; exit 3", { cwd });

  await sleep(900);
  expect(result).toMatchObject({ exitCode: 3, ended: "exit", output: "out\n" });
  expect(existsSync(join(cwd, "late"))).toBe(false);
});

test("stdin is closed, so a prompt cannot hang", async () => {
  expect(await sh("read answer")).toMatchObject({ exitCode: 1, ended: "exit" });
});

test("silence ends a command, even one that ignores TERM", async () => {
  expect(await sh("trap '' TERM; sleep 100", { idleMs: 200 })).toMatchObject({
    exitCode: null,
    ended: "idle",
  });
});

test("huge output is bounded, with its end kept", async () => {
  const { output } = await sh("head -c 30000000 /dev/zero; echo last");
  expect(output.length).toBeLessThan(1_100_000);
  expect(output.endsWith("last\n")).toBe(true);
});

test("input that the command never reads is no error", async () => {
  expect(await sh("exit 0", { input: "x".repeat(2_000_000) })).toMatchObject({ exitCode: 0 });
});

test("output is kept when cst is too busy to read it as the command exits", async () => {
  const cwd = scratchFolder();
  const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  const gated = sh("until [ -e go ]; do sleep 0.02; done; echo kept", { cwd });
  // One SIGCHLD reaps both, so the gated command's exit is seen before its output.
  const other = sh("echo first", {
    onLine() {
      writeFileSync(join(cwd, "go"), "");
      block(400);
      setImmediate(() => block(1100));
    },
  });
  block(400);

  await other;
  expect((await gated).output).toBe("kept\n");
});
