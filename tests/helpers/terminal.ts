import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execaSync } from "execa";
import { quote } from "shlex";
import { onTestFinished } from "vitest";
import { projectRoot } from "./programs.js";
import { writeFiles } from "./workspace.js";

/** Runs cst on a real terminal, in a tmux server of its own. Unless `panes`, cst is not told about tmux. */
export function openTerminal(workspace, args, { panes = false, width = 160 } = {}) {
  writeFiles(workspace.home, {
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"], rejected: [] },
      projects: { [workspace.root]: { hasTrustDialogAccepted: true } },
    },
  });
  const env = { ...workspace.env, LANG: "C.UTF-8", SHELL: "/bin/sh" };
  const tmux = (...words) =>
    execaSync("tmux", ["-S", join(workspace.scratch, "tmux"), "-f", "/dev/null", ...words], {
      cwd: workspace.root,
      env,
      extendEnv: false,
      reject: false,
    }).stdout;
  const cst = [process.execPath, join(projectRoot, "bin/cst.js"), ...args].map(quote).join(" ");
  const script = `trap : INT; ${panes ? "" : "unset TMUX;"} ${cst}; echo "exit $? $(stty -a | grep -o -e '-\\?icanon')"; sleep 600`;
  tmux("new-session", "-d", "-x", String(width), "-y", "60", "sh", "-c", script);
  onTestFinished(() => void tmux("kill-server"));
  const screen = (pane = 0) => tmux("capture-pane", "-p", "-J", "-S", "-500", "-t", `:.${pane}`);
  return {
    screen,
    tmux,
    /** Waits until `text` has been shown `times` times. */
    async shows(text, { pane = 0, times = 1 } = {}) {
      // The very capture that held the text is given back: a second one may fall between two redraws.
      let shown = screen(pane);
      for (const deadline = Date.now() + 90_000; shown.split(text).length <= times; shown = screen(pane)) {
        if (Date.now() > deadline) throw new Error(`The screen never showed "${text}":\n${shown}`);
        await sleep(100);
      }
      if (process.env.CST_TEST_SCREENS) console.log(shown.trimEnd());
      return shown;
    },
    async type(line, pane = 0) {
      await sleep(200);
      if (line) tmux("send-keys", "-t", `:.${pane}`, "-l", line);
      await sleep(400);
      tmux("send-keys", "-t", `:.${pane}`, "Enter");
    },
  };
}
