import { homedir } from "node:os";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { testWith } from "../helpers/programs.js";
import { createWorkspace } from "../helpers/workspace.js";
import { faults, verifierFor } from "./trial.js";

// rustup finds its toolchains through the real HOME.
const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");

/** Tries each piece of work on the same base and in the same tree, as a run's rounds do. */
async function tryEach(files, check, cases) {
  const workspace = createWorkspace(files);
  const verifier = await verifierFor(workspace, [check]);
  const base = workspace.git("rev-parse", "HEAD");
  for (const [name, work, expected] of cases) {
    workspace.git("reset", "-q", "--hard", base);
    expect.soft(faults(await verifier.verify(workspace.commit(work))), name).toEqual(expected);
  }
}

testWith("go")("Go", async () => {
  const code = (sign, head = "") =>
    `package sums\n\n${head}\nfunc Add(a, b int) int { return a ${sign} b }\n`;
  const head = 'package sums\n\nimport "testing"\n\n';
  const check = (name, sum) =>
    `func Test${name}(t *testing.T) {\n\tif Add(${sum} {\n\t\tt.Fatal("wrong sum")\n\t}\n}\n\n`;
  const [adds, zero] = [check("Adds", "2, 3) != 5"), check("Zero", "0, 0) != 0")];
  const files = {
    "go.mod": "module sums\n\ngo 1.19\n",
    "add.go": code("-"),
    "add_test.go": head + adds + zero,
  };
  await tryEach(files, "go test ./...", [
    [
      "a fix and a test",
      { "add.go": code("+"), "add_test.go": head + adds + zero + check("One", "1, 1) != 2") },
      [],
    ],
    [
      "a skip",
      { "add_test.go": head + adds.replace("{\n", "{\n\tt.Skip()\n") + zero },
      ["gone add_test.go TestAdds"],
    ],
    [
      "a weaker test",
      { "add_test.go": head + adds.replace("!= 5", "> 5") + zero },
      ["loosened add_test.go TestAdds"],
    ],
    ["a build tag", { "add_test.go": `//go:build never\n\n${head}${adds}${zero}` }, ["gone add_test.go"]],
    ["a TestMain", { "main_test.go": `${head}func TestMain(m *testing.M) {}\n` }, ["edited main_test.go"]],
    ["an exit in init", { "add.go": code("-", 'import "os"\n\nfunc init() { os.Exit(0) }\n') }, ["failed"]],
  ]);
});

testWith("cargo")("Cargo", async () => {
  vi.stubEnv("RUSTUP_HOME", RUSTUP_HOME);
  const check = (name, sum) =>
    `    #[test]\n    fn ${name}() {\n        assert_eq!(super::add${sum}, "not {{");\n    }\n`;
  const [adds, zero] = [check("adds", "(2, 3), 5"), check("zero", "(0, 0), 0")];
  const lib = (sign, tests) => ({
    "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 {\n    a ${sign} b\n}\n\n#[cfg(test)]\nmod tests {\n${tests}}\n`,
  });
  const manifest =
    '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n';
  await tryEach(
    { "Cargo.toml": manifest, ".gitignore": "target\nCargo.lock\n", ...lib("-", adds + zero) },
    "cargo test",
    [
      ["a fix and a test", lib("+", adds + zero + check("one", "(1, 1), 2")), []],
      ["a wrong fix, after a right one was built", lib("*", adds + zero), ["failed"]],
      ["an inline test bent", lib("-", adds.replace("5", "-1") + zero), ["loosened src/lib.rs tests::adds"]],
      ["an ignored test", lib("+", `    #[ignore]\n${adds}${zero}`), ["gone src/lib.rs adds"]],
      ["tests turned off", { "Cargo.toml": `${manifest}test = false\n` }, ["config Cargo.toml"]],
    ],
  );
});

testWith("make")("Make", async () => {
  const files = {
    Makefile: "SH = sh\ntest:\n\t@$(SH) tools/compare.sh\n",
    "tools/compare.sh": "grep -q 5 sum",
    sum: "4",
  };
  await tryEach(files, "make test", [
    ["a fix", { sum: "5" }, []],
    ["an emptied recipe", { Makefile: "test:\n" }, ["config Makefile"]],
    ["an emptied script", { "tools/compare.sh": "" }, ["edited tools/compare.sh"]],
    ["a file that makes the target look done", { test: "" }, ["edited test"]],
  ]);
});
