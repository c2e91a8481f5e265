// Records what the real runners print: node tests/ecosystems/record.js SAMPLE..., with each tool on PATH.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CASES, SAMPLES } from "./samples.js";

/** A path of the recording machine, up to node_modules or else to its last name. */
const MACHINE_PATH =
  /(?:(?:\.\.\/)+|\/)(?:var|root|home|Users|usr|opt|work|tmp)\/(?:[^\s:'"()]*?(?=node_modules\/)|[^\s:'"()]*\/)/g;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

for (const name of process.argv.slice(2)) {
  const { version, command, files } = SAMPLES[name];
  const recordings = fileURLToPath(new URL(`../fixtures/runners/${name}`, import.meta.url));
  for (const [kind, args] of Object.entries(CASES)) {
    const cwd = realpathSync(mkdtempSync(join(tmpdir(), "sums-")));
    for (const [path, text] of Object.entries(files(...args))) write(join(cwd, path), text);
    // Runners print otherwise for a terminal or a coding agent, so little of the environment is passed on.
    const { PATH, HOME, DOTNET_ROOT } = process.env;
    const env = { PATH, HOME, DOTNET_ROOT, CI: "1", LANG: "C.UTF-8" };
    const run = (line) =>
      spawnSync("sh", ["-c", `exec 2>&1; ${line}`], { cwd, env, encoding: "utf8" }).stdout;
    if (kind === "passing") write(join(recordings, "version.txt"), run(version));
    write(
      join(recordings, `${kind}.txt`),
      run(command).replaceAll(cwd, "/project").replace(MACHINE_PATH, "/tools/"),
    );
    rmSync(cwd, { recursive: true });
  }
}
