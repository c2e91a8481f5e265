import { execa } from "execa";
import { packagePath } from "../../platform/paths.js";
import { stageDemo } from "../../workflows/demo/stage.js";
import { DEMO_TASK } from "../../workflows/demo/story.js";
import type { Context } from "../context.js";

export async function run(context: Context) {
  const { root, env, close } = await stageDemo();
  context.note(
    [
      "This is the real cst and the real Claude Code, talking to a scripted model on this machine.",
      "No key is used and nothing is billed; the cost shown is made up by the script.",
      "",
      "The scripted developer misbehaves. It claims that a wrong fix works, then it deletes the",
      "failing test. cst catches both, and only the real fix is verified.",
      "",
      `$ cst compose "${DEMO_TASK}" --check "node --test"`,
    ].join("\n"),
  );
  const args = ["compose", DEMO_TASK, "--check", "node --test", "--non-interactive"];
  if (context.json) args.push("--json");
  const { exitCode = 1 } = await execa(process.execPath, [packagePath("bin", "cst.js"), ...args], {
    cwd: root,
    env,
    extendEnv: false,
    stdio: "inherit",
    reject: false,
  }).finally(close);
  context.note(`\nThe sample repository is in ${root}.\nTry your own: cst compose "<task>"`);
  process.exitCode = exitCode;
}
