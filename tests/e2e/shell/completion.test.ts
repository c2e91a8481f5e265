import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Option } from "commander";
import { execaSync } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bashRequest } from "../../../src/cli/completion/bash.js";
import { valueKindOf } from "../../../src/cli/completion/kinds.js";
import { buildProgram } from "../../../src/cli/program.js";
import { projectRoot, testWith } from "../../helpers/programs.js";
import { createWorkspace, writeFiles } from "../../helpers/workspace.js";

/** Every command that help shows, by what a user types. */
function everyCommand(command = buildProgram(), path = "cst") {
  const children = command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.name() !== "help");
  return [{ command, path }, ...children.flatMap((child) => everyCommand(child, `${path} ${child.name()}`))];
}

async function offers(w, line) {
  const { stdout, stderr } = await w.cst(["__complete", "fish", ...line.split(" ")]);
  expect(stderr).toBe("");
  const [kind, ...lines] = stdout.split("\n");
  return kind === "files" ? kind : lines.map((each) => each.split("\t")[0]);
}

test("every command's help leads with examples of that command", () => {
  for (const { command, path } of everyCommand()) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help, path).toMatch(/^Examples:\n {2}\S/);
    expect(help.slice(0, help.indexOf("\nUsage:")), path).toContain(path);
    expect(
      command.options.map(({ long }) => long),
      path,
    ).toEqual(expect.arrayContaining(["--json", "--non-interactive"]));
  }
});

test("a command line builds only its own command", () => {
  for (const child of buildProgram().commands)
    expect(buildProgram(child.name()).commands.map((each) => each.name())).toEqual([child.name()]);
  expect(buildProgram("compsoe").commands).toHaveLength(buildProgram().commands.length);
});

test("the map from the predecessors names only commands and flags that exist", () => {
  const page = readFileSync(join(projectRoot, "docs/migrating.md"), "utf8");
  const calls = [...page.matchAll(/`(cst(?: [a-z]+)*)( [^`]*)?`/g)];
  expect(calls.length).toBeGreaterThan(40);
  for (const [call, path, rest = ""] of calls) {
    const found = everyCommand().find((each) => each.path === path.replace(/ allow$/, ""));
    const flags = found?.command.options.flatMap(({ long, short }) => [long, short]);
    expect(flags, call).toEqual(expect.arrayContaining(rest.match(/(?<= )--?[a-z][a-z-]*/g) ?? []));
  }
});

test("every argument and option value completes, unless it is known to be free text", () => {
  const free =
    /^(task|text|question|title|lesson|query|term|command|n|count|number|port|usd|repository|duration|days|date|numbers)$/;
  const silent = everyCommand().flatMap(({ command, path }) =>
    [
      ...command.registeredArguments,
      ...command.options.filter(({ required, optional }) => required || optional),
    ]
      .filter((slot) => !slot.argChoices && !valueKindOf(slot, command))
      .filter((slot) => !free.test(slot instanceof Option ? /[<[]([\w-]+)/.exec(slot.flags)[1] : slot.name()))
      // These name something new, a fraction, or what only a forge or a whole transcript could tell.
      .filter(
        (slot) =>
          !/^--(name|as|agent|issue|shard)$/.test(slot.long) &&
          !(/^(create|experiment)$/.test(command.name()) && slot.name() === "name"),
      )
      .map((slot) => `${path} ${slot.long ?? slot.name()}`),
  );
  expect(silent).toEqual([]);
});

test("names are those that exist now", async () => {
  const w = createWorkspace({
    ".cst/compositions/release.yaml": "steps: [ralph]",
    ".cst/skills/store-cents.md": "# Store cents\n\nText.",
    ".cst/skills/two\nlines.md": "# Odd\n\nText.",
  });
  w.git("branch", "release/1");
  w.write({
    ".git/cst/runs/fix-totals/run.json": "damaged",
    ".git/cst/runs/add-export/run.json": { steps: [{ name: "analyst" }, { name: "ralph" }] },
    ".git/cst/sandboxes/login.json": "{}",
    ".git/cst/sandboxes/login.audit.jsonl": "",
  });
  const project = `.claude/projects/${w.root.replace(/[^a-zA-Z0-9]/g, "-")}`;
  writeFiles(w.home, {
    ".cst/prompts/auditor.md": "Audit.",
    [`${project}/aa-old.jsonl`]: "",
    [`${project}/bb-new.jsonl`]: "",
    [`${project}/agent-1.jsonl`]: "",
    ".claude/projects/-elsewhere/ab-other.jsonl": "",
  });
  utimesSync(join(w.home, project, "aa-old.jsonl"), 1, 1);

  for (const [line, expected] of Object.entries({
    "cst compose resume --max-cost 3 ": ["add-export", "fix-totals"],
    "cst compose rewind add --step ": ["analyst", "ralph"],
    "cst compose -c rel": ["release"],
    "cst compose -c ./": "files",
    "cst compose --role au": ["auditor"],
    "cst compose --base=rel": ["--base=release/1"],
    "cst compose --issue ": [],
    "cst compose fix the l": [],
    "cst sandbox rm ": ["login"],
    "cst sandbox create l": [],
    "cst sandbox exec ": ["login"],
    "cst sandbox exec login -- --j": "files",
    "cst skills show ": ["store-cents"],
    "cst explore usage --session ": ["bb-new", "aa-old"],
    "cst explore usage --session a": ["ab-other", "aa-old"],
    "cst config set sandbox.allowD": ["sandbox.allowDomains"],
    "cst config set testChanges ": ["block", "reviewed"],
    "cst help sa": ["sandbox"],
  })) {
    expect(await offers(w, line), line).toEqual(expected);
  }
  expect((await w.cst(["__complete", "zsh", "cst", "compose", "show", ""], { cwd: w.home })).stdout).toBe(
    "values",
  );
});

testWith("bash")("whatever is inserted for bash, bash reads back as the name", () => {
  const unit = fc.constantFrom(..."a \\'\"$`!(){}[]*?~#&|;<>=:,é😀");
  const cases = fc.sample(fc.tuple(fc.string({ unit, minLength: 1 }), fc.constantFrom("", "'", '"')), 500);
  const script = cases
    .map(
      ([name, quote]) => `printf '%s\\n' ${quote}${bashRequest(`cst ${quote}`, "").insertion(name)}${quote}`,
    )
    .join("\n");
  expect(execaSync("bash", { input: script }).stdout.split("\n")).toEqual(cases.map(([name]) => name));
  for (const [name, quote] of cases) {
    const typed = quote + bashRequest(`cst ${quote}`, "").insertion(name);
    expect(bashRequest(`cst ${typed}`, "").words).toEqual(["cst", name]);
  }
});
