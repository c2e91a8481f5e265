import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { listFolder } from "../../../platform/folders.js";
import { readText } from "../../../platform/read-text.js";
import { type FoundImports, fileItem, readObject, settingItem, tryCollect } from "./item.js";

/** What claude-skill-tools keeps for the repository at `root`, and for the user. */
export function collectFromSkillTools(found: FoundImports, root: string): void {
  const state = join(root, ".claude", ".skill-state");
  const own = ["claude-skill-tools", ".claude-skill-tools"].map((name) =>
    join(homedir(), name, "config.json"),
  );
  for (const [file, scope] of [
    [own.find(existsSync), undefined],
    [join(state, "config.json"), root],
  ]) {
    if (!file) continue;
    tryCollect(found, () =>
      Object.entries(readObject(file))
        .filter(([key, value]) => (key === "adoOrg" || key === "adoFields") && value)
        .map(([key, value]) => settingItem(file, scope, key, value)),
    );
  }

  const prompts = join(root, ".claude", "prompts");
  for (const name of listFolder(prompts).filter((file) => /^(?!readme\.)[^.]+\.md$/i.test(file))) {
    tryCollect(found, () => {
      const text = readText(join(prompts, name));
      return text?.trim() ? [fileItem("role", prompts, root, name.toLowerCase(), text)] : [];
    });
  }

  for (const name of listFolder(join(state, "composer")).filter((file) => file.endsWith(".json"))) {
    tryCollect(found, () => {
      const { status, branch } = readObject(join(state, "composer", name));
      if (status !== "completed" && typeof branch === "string" && branch)
        found.left.push(
          `An unfinished composer session is on the branch ${branch}. To go on from it, give cst compose that branch as --base.`,
        );
      return [];
    });
  }
}
