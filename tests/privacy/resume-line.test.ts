import { expect, test } from "vitest";
import { parseOwnCommand, resumeLine } from "../../src/claude/proxy/own-command.js";

test.each([
  [["--verbose", "Fix it"], "ID", "--resume ID"],
  [["--permission-mode", "plan", "Fix it"], "ID", "--permission-mode plan --resume ID"],
  [
    ["--disallowedTools", "Edit", "Bash(rm *)", "-c"],
    "ID",
    "--disallowedTools Edit 'Bash(rm *)' --resume ID",
  ],
  [['--settings={"model":"haiku"}', "--", "--bare"], "ID", `--settings '{"model":"haiku"}' --resume ID`],
  [["--resume", "OLD"], undefined, "--resume OLD"],
  [["--version"], undefined, undefined],
  [["-p", "--no-session-persistence", "Hello"], "ID", undefined],
])("claude %j resumes with its limits and without its prompt", (args, session, expected) => {
  const line = resumeLine(parseOwnCommand(["claude", ...args], "."), session);
  expect(line).toBe(expected && `cst privacy run -- claude ${expected}`);
});
