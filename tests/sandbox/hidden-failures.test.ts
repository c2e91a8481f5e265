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
    ["test -f missing | tee log", 1],
    ["([ -d . ] && [ -f missing ]) | tee log", 1],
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
    ["pytest 3 | tail & wait", 3],
    ["pytest 3 | tail & sleep 0.2", 0],
    ["pytest 3; pytest 0", 3],
    ["cd . && pytest 3 | tail; echo done", 3],
    ["pytest 3 && pytest 0\necho done", 3],
    ["pytest 3 || true; pytest 0", 0],
    ["pytest 5; test $? = 5", 0],
    ["[ -d web ] && pytest 3; pytest 0", 0],
    ["rm no-such-file; pytest 0", 0],
    ["! pytest 0 | grep error; pytest 0", 0],
    ["! pytest 0 | grep 7; pytest 0", 1],
    ["{ pytest 2; echo Usage; } | grep -q Usage; pytest 0", 0],
    ["cd . && rm no-such-file; pytest 0", 0],
    ["(cd . && pytest 3); (cd . && pytest 0)", 3],
    ["(pytest 3; pytest 0) && echo ok", 3],
    ["for code in 3 0; do (cd . && pytest $code); done", 3],
    ["printf '3\\n0\\n' | while read code; do pytest $code; done", 3],
    ["if true; then pytest 3; fi; echo done", 3],
    ["[ -d . ] && pytest 3; pytest 0", 3],
    ["[ -d . ] && pytest 3\npytest 0", 3],
    ["pytest 3 && test -d .; echo done", 3],
    ["timeout 60 env A=1 pytest 3; echo done", 3],
    ['pytest 3 | tail; echo "status: $?"', 3],
    ["pytest 3 & pytest 0 & wait", 3],
    ["pytest 3 <<END; echo done\ntext\nEND", 3],
    ["trap 'echo bye' EXIT; set -C; pytest 3; true", 3],
    ["pytest 3 | grep warning; pytest 0", 3],
    ["pytest 0 | grep warning; pytest 0", 0],
    ["for code in 3 0; do pytest $code && break; sleep 0; done", 0],
    ["count=$(pytest 0 | grep -c warning); test $count = 0", 0],
    ["pytest 3 && exit 1; echo refused", 0],
    ["flaky() { pytest 3; }; flaky || true; echo done", 0],
    ["for name in web api; do [ -d $name ] && pytest 3; done; echo done", 0],
    ["export TMPDIR=/no-such-folder; pytest 0 | cat", 0],
    ["echo pytest | xargs grep -l TODO | xargs -r false", 0],
    ["find . -name pytest -exec grep -l TODO {} + | xargs -r false", 0],
    ["for name in *; do [ -d $name ] && echo $name; done | xargs -r false", 0],
    ["ls *.sh 2>/dev/null | xargs -r false", 0],
  ])("%j exits %i", ([script, status]) => {
    expect(run(shell, script).status).toBe(status);
  });

  test("a folder that is gone fails the check", () => {
    expect(run(shell, "cd web; pytest 0").status).not.toBe(0);
  });

  test("what cleans up after a failure still runs", () => {
    expect(run(shell, "pytest 3 >/dev/null; echo cleaned")).toMatchObject({ status: 3, stdout: "cleaned\n" });
  });

  test("a pipeline can be timed", () => {
    expect(run(shell, "time pytest 0 | tail -1").stderr).not.toMatch(/syntax/i);
  });

  test("a condition that ends in a search has the search's status", () => {
    expect(run(shell, "pytest 1 | grep 7", true).status).toBe(0);
  });

  test("the output is the same, and no file is left", () => {
    expect(run(shell, "pytest 0 | head -2 | tr 1 a; echo 'a | b'").stdout).toBe("a\n2\na | b\n");
    expect(readdirSync(folder).filter((name) => name.startsWith("cst-"))).toEqual([]);
  });
});
