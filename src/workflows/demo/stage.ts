import { existsSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { findClaude } from "../../claude/program.js";
import { startScriptedModel } from "../../claude/scripted-model.js";
import { writeAtomic } from "../../platform/files.js";
import { git } from "../../platform/git.js";
import { packagePath } from "../../platform/paths.js";
import { commitStaged } from "../../sandbox/commit.js";
import { DEMO_FILES, demoScript } from "./story.js";

/** A sample repository, a scripted model, and an environment that holds none of the user's keys or settings. */
export async function stageDemo() {
  // A clone of cst has Claude Code as a development dependency.
  const build = `claude-code-${process.platform}-${process.arch}`;
  const bundled = packagePath("node_modules", "@anthropic-ai", build);
  const claudeFolder = existsSync(bundled) ? bundled : dirname(findClaude());

  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cst-demo-")));
  const [root, home] = [join(folder, "shop"), join(folder, "home")];
  mkdirSync(home);
  for (const [path, content] of Object.entries(DEMO_FILES)) writeAtomic(join(root, path), content);
  await git(root, ["init", "--quiet", "--initial-branch=main"]);
  await git(root, ["add", "--all"]);
  await commitStaged(root, "Start the shop");

  const model = await startScriptedModel(demoScript());
  const { PATH, TERM, CI, NO_COLOR, FORCE_COLOR, LANG } = process.env;
  const path = [claudeFolder, dirname(process.execPath), PATH].join(delimiter);
  return {
    root,
    env: { TERM, CI, NO_COLOR, FORCE_COLOR, LANG, PATH: path, HOME: home, ...model.env },
    close: model.close,
  };
}
