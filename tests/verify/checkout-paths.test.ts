import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { createWorkspace } from "../helpers/workspace.js";
import { faults, verifierFor } from "./trial.js";

const program = (status) => `#!/bin/sh\nexit ${status}\n`;

/** The faults of a commit that breaks `bin/calc`, while the user's checkout still has the one that works. */
async function brokenCalc(checkFor, folder = "project") {
  const w = createWorkspace({ ".gitignore": "tools/\nbin/linter\n", "bin/calc": program(0) }, { folder });
  w.write({ "tools/helper": program(0), "bin/linter": program(0) });
  for (const file of ["bin/calc", "bin/linter", "tools/helper"]) chmodSync(join(w.root, file), 0o755);
  w.commit({});
  const verifier = await verifierFor(w, [checkFor(w)]);
  const commit = w.commit({ "bin/calc": program(1) });
  w.git("checkout", "-q", "HEAD~");
  return faults(await verifier.verify(commit));
}

const onPath = (...folders) => vi.stubEnv("PATH", [...folders, process.env.PATH].join(delimiter));

test.each(
  Object.entries({
    "a folder on PATH": ({ root }) => {
      onPath(join(root, "bin"));
      return "calc";
    },
    "a variable": ({ root }) => {
      vi.stubEnv("PROJECT_ROOT", root);
      return "$PROJECT_ROOT/bin/calc";
    },
    "an option in a variable": ({ root }) => {
      vi.stubEnv("CALC_OPTIONS", `--program=${root}/bin/calc --fast`);
      return 'set -- $CALC_OPTIONS; "${1#--program=}"';
    },
    "a link on PATH": ({ root, home }) => {
      mkdirSync(join(home, "bin"));
      symlinkSync(join(root, "bin/calc"), join(home, "bin/calc"));
      onPath(join(home, "bin"));
      return "calc";
    },
    "the command": ({ root }) => `cd ${root} && bin/calc`,
  }),
)("a check that is led into the user's checkout by %s runs the work's code", async (_, checkFor) => {
  expect(await brokenCalc(checkFor)).toEqual(["failed"]);
});

test("so does one that escapes the spaces in the checkout's path", async () => {
  const check = ({ root }) => `cd ${root.replaceAll(" ", "\\ ")} && bin/calc`;
  expect(await brokenCalc(check, "my shop")).toEqual(["failed"]);
});

test("what only the checkout has stays in reach", async () => {
  const found = await brokenCalc(({ root }) => {
    onPath(join(root, "bin"), join(root, "tools"));
    vi.stubEnv("HELPER", join(root, "tools/helper"));
    vi.stubEnv("GOBIN", join(root, "bin"));
    return `$GOBIN/linter && linter && helper && $HELPER && ${root}/tools/helper`;
  });
  expect(found).toEqual([]);
});
