import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { shellArguments } from "../../src/sandbox/confine/hidden-failures.js";

const folder = mkdtempSync(join(tmpdir(), "cst-shell-"));
afterAll(() => rmSync(folder, { recursive: true }));
// Prints more than a pipe holds, and only then exits with the status that it is given.
writeFileSync(join(folder, "pytest"), '#!/bin/sh\nseq 50000 || exit\nexit "$1"\n', { mode: 0o755 });

function run(shell: string, script: string, isCondition = false) {
  const env = { PATH: `${folder}:${process.env.PATH}`, TMPDIR: folder };
  return spawnSync(shell, shellArguments(script, isCondition), { cwd: folder, env, encoding: "utf8" });
}

describe.for(["/bin/sh", "bash"])("in %s", (shell) => {
  test.for<[string, number]>([
    ["pytest 3 | tee log", 3],
    ["pytest 3 &> /dev/null", 3],
    ['pytest 0&>"a log" && grep -q 50000 "a log"', 0],
    ["pytest 0 | tee log", 0],
    ["A=1 pytest 3 2>&1 | cat | tail -5 # the end", 3],
    ["pytest 3 | head -1", 3],
    ["pytest 0 | head -1 | cat", 0],
    ["pytest 3 | grep 7", 3],
    ["pytest 3 | grep -v 7 && echo ok", 3],
    ["pytest 0 | (exit 4)", 4],
    ["no-such-program | tail", 127],
    ["cd . && (pytest 3 | tail) && true", 3],
    ["for code in 0 3; do pytest $code | tail || exit; done", 3],
    ["if pytest 3 | tail; then true; else exit 1; fi", 1],
    ["{ pytest 3 | tail; } | cat", 3],
    ["{ false; true; } | cat\ntrue", 1],
    ["sh <<END | tail\nexit 3\nEND", 3],
    ["pytest 3 | tail || true", 0],
    ["yes | { read answer; test $answer = y; }", 0],
    ["yes | head -1", 0],
    ["echo a | grep b | xargs echo", 0],
    ["{ echo Usage; exit 2; } | grep -q Usage", 0],
    ["! pytest 3 | grep 7", 1],
    ["pytest 3 | grep 7 && exit 1 || true", 1],
    ["pytest 3 | grep 7; test $? != 0", 1],
    ['test -z "$(false | cat)"', 0],
    ["pytest 3 | tail & wait", 0],
    ["pytest 3; pytest 0", 3],
    ["cd . && pytest 3 | tail; echo done", 3],
    ["pytest 3 && pytest 0\necho done", 3],
    ["pytest 3 || true; pytest 0", 0],
    ["pytest 5; test $? = 5", 0],
    ["[ -d web ] && pytest 3; pytest 0", 0],
    ["rm no-such-file; pytest 0", 0],
  ])("%j exits %i", ([script, status]) => {
    expect(run(shell, script).status).toBe(status);
  });

  test("a condition that ends in a search has the search's status", () => {
    expect(run(shell, "pytest 1 | grep 7", true).status).toBe(0);
  });

  test("the output is the same, and no file is left", () => {
    expect(run(shell, "pytest 0 | head -2 | tr 1 a; echo 'a | b'").stdout).toBe("a\n2\na | b\n");
    expect(readdirSync(folder).filter((name) => name.startsWith("cst-"))).toEqual([]);
  });
});
