import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { text, tool } from "../../../src/claude/scripted-model.js";
import { openRepository } from "../../../src/platform/repository.js";
import { linkPlugin, pluginLink, unlinkPlugin } from "../../../src/workflows/init/plugin.js";
import { bash, FIXED } from "../../helpers/agents.js";
import { projectRoot } from "../../helpers/programs.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";
import { BUG, CAUSE, HANDOFF, project } from "./support.js";

const SKILL = { ".cst/skills/add.md": "# add gives the difference\n\nMind the sign of its arguments.\n" };
const claude = (w, ...args) =>
  execa("claude", args, { cwd: w.root, env: w.env, extendEnv: false, stdin: "ignore", reject: false });

/** The project with the plugin linked and the folder trusted. `say` holds one conversation. */
async function editor(files = {}) {
  const w = await project({}, files);
  linkPlugin(await openRepository(w.root));
  writeFiles(w.home, { ".claude.json": { projects: { [w.root]: { hasTrustDialogAccepted: true } } } });
  const say = async (prompt, replies = [], mode = "default") => {
    const { requests } = await w.model(() => replies.shift() ?? [text("Done.")]);
    const { stdout, stderr } = await claude(
      w,
      "-p",
      "--permission-mode",
      mode,
      "--output-format",
      "json",
      prompt,
    );
    const { permission_denials } = JSON.parse(stdout);
    expect(permission_denials).toEqual([]);
    return requests[0]?.raw ?? stdout + stderr;
  };
  return { ...w, say };
}

test("the plugin and its marketplace pass strict validation", async () => {
  const w = createWorkspace();
  for (const folder of [join(projectRoot, "plugin"), projectRoot])
    expect((await claude(w, "plugin", "validate", "--strict", folder)).exitCode).toBe(0);
});

test("linking is unseen by git, is undone exactly, and overwrites nothing", async () => {
  const w = createWorkspace({ ".claude/settings.json": "{}" });
  const repository = await openRepository(w.root);
  w.write({ ".git/info/exclude": "mine" });
  expect([linkPlugin(repository).changed, linkPlugin(repository).changed]).toEqual([true, false]);
  expect(w.git("status", "--porcelain")).toBe("");
  expect(unlinkPlugin(repository)).toMatchObject({ state: "absent", changed: true });
  expect([w.read(".git/info/exclude"), w.git("status", "--porcelain", "--ignored")]).toEqual(["mine", ""]);

  w.write({ ".claude/skills/other/SKILL.md": "" });
  symlinkSync(join(w.scratch, "uninstalled/plugin"), pluginLink(w.root).path);
  expect([pluginLink(w.root).state, linkPlugin(repository).state]).toEqual(["stale", "linked"]);
  unlinkPlugin(repository);
  w.write({ ".claude/skills/cst/SKILL.md": "the user's" });
  expect([linkPlugin(repository).state, unlinkPlugin(repository).state]).toEqual(["taken", "taken"]);
  expect(w.read(".claude/skills/cst/SKILL.md")).toBe("the user's");
});

test("a copy of the plugin uses the cst on PATH", async () => {
  const w = createWorkspace();
  cpSync(join(projectRoot, "plugin"), join(w.scratch, "copy"), { recursive: true });
  writeFiles(w.scratch, { "path/.keep": "" });
  symlinkSync(join(projectRoot, "bin/cst.js"), join(w.scratch, "path/cst"));
  const env = { ...w.env, PATH: `${w.scratch}/copy/bin:${w.scratch}/path:${w.env.PATH}` };
  expect(
    (
      await execa(join(w.scratch, "copy/bin/cst"), ["handoff", "status"], {
        cwd: w.root,
        env,
        extendEnv: false,
      })
    ).stdout,
  ).toContain("no-handoff");
});

test("a new conversation gets the handoff and its skills, and cst's own runs do not get them twice", async () => {
  const w = await editor(SKILL);
  expect(await w.say("hello")).not.toMatch(/cst keeps|cst:/);
  w.stand("ready-for-debug", { notes: "a long log\n".repeat(5000), mustNotTouch: "- `payments/`" });
  expect(await w.say("hello")).toMatch(/cst keeps the work.*ready-for-debug.*payments\/.*Mind the sign/);

  const { requests } = await w.model(() => [text("Nothing.")]);
  await w.handoff("suggest");
  expect(requests[0].raw).not.toContain("cst keeps the work");
});

test("listed names reach no plain conversation through the plugin, which works in full behind the proxy", async () => {
  const w = await editor({ ".cst/config.json": { privacy: { terms: ["Zanzibar"] } } });
  w.stand("ready-for-debug", { notes: "Zanzibar rounds down." });
  const advice = "cst privacy run -- claude";
  const replies = [bash("cst handoff context; cst privacy map")];
  const { requests } = await w.model(() => replies.shift() ?? [text("Done.")]);
  const sent = () => requests.map(({ raw }) => raw).join();

  await claude(w, "-p", "--allowedTools=Bash", "hello");
  expect(requests[0].raw).toContain(advice);
  expect(requests[1].raw).toMatch(/cst hands it nothing.*\[private\]/);
  for (const command of ["suggest", "flow a task", "save", "debug", "teardown"]) {
    const { stdout, stderr } = await claude(w, "-p", `/cst:${command}`);
    expect(stdout + stderr).toContain(advice);
  }
  expect([requests.length, w.now().status]).toEqual([2, "ready-for-debug"]);
  const doctor = await w.cst(["doctor"]);
  expect(doctor.stdout).toMatch(/but not in a plain claude/);

  const { stderr } = await w.cst(["privacy", "run", "--", "claude", "-p", "/cst:debug"]);
  expect(sent()).toContain("Zq1x rounds down.");
  expect(w.now().status).toBe("debug-in-progress");
  const [, ...resume] = stderr.split("\n").at(-1).split(" ");
  const spent = requests.length;
  await claude(w, "-p", "--resume", resume.at(-1), "/compact");
  const plain = await claude(w, "-p", "--resume", resume.at(-1), "go on");
  expect([requests.length, plain.stdout]).toEqual([
    spent,
    expect.stringContaining(`cst ${resume.join(" ")}`),
  ]);
  await w.cst([...resume, "-p", "go on"]);
  expect(requests.at(-1).raw).toMatch(/Make the smallest fix.*go on/);
  expect(sent()).not.toMatch(/zanzibar/i);
});

test("the commands take a bug to its lesson, asking for no permission but to edit the code", async () => {
  const w = await editor();
  const edit = (name, old_string, new_string) => [
    [tool("Read", { file_path: join(w.root, name) })],
    [tool("Edit", { file_path: join(w.root, name), old_string, new_string })],
  ];
  expect(await w.say("/cst:flow sum a list $(touch x)")).toContain("The task: sum a list $(touch x)");
  await w.say(`/cst:suggest ${BUG}`, [
    bash(`cst handoff setup --bug '${BUG}' --files add.js`),
    ...edit(HANDOFF, "## Root Cause\n\n_Nothing yet._", `## Root Cause\n\n${CAUSE}`),
    bash("cst handoff suggest --record"),
  ]);
  expect(w.now().status).toBe("ready-for-suggest");
  expect(await w.say("/cst:debug")).toContain("You cannot debug at ready-for-suggest");
  expect(await w.say("/cst:save")).toContain("Saved as checkpoint");

  await w.say("/cst:debug", [...edit("add.js", "a - b", "a + b"), bash("cst verify")], "acceptEdits");
  expect([w.now().status, w.read("add.js")]).toEqual(["debug-complete", FIXED]);
  expect(await w.say("/cst:teardown")).toContain("Commit message");
  expect([w.exists(HANDOFF), w.exists("x"), w.skills().length]).toEqual([false, false, 1]);
});
