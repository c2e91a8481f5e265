import { type Argument, type Command, Option } from "commander";
import type { NameKind } from "./names.js";

type Kind = NameKind | "file";

/** By the name of an argument, of an option's value or of the option itself. */
const BY_NAME: Record<string, Kind> = {
  run: "run",
  sandbox: "sandbox",
  composition: "composition",
  role: "role",
  skill: "skill",
  session: "session",
  step: "step",
  model: "model",
  ref: "branch",
  branch: "branch",
  timezone: "timezone",
  setting: "setting",
  value: "value",
  file: "file",
  path: "file",
  folder: "file",
  project: "file",
  "file-or-text": "file",
  glob: "file",
};

/** What an argument called `name` or `id` stands for in each group of commands. */
const BY_GROUP: Record<string, Kind> = {
  compose: "run",
  sandbox: "sandbox",
  skills: "skill",
  explore: "session",
  handoff: "archive",
};

/** These commands give a name to something new. */
const NAMING = ["create", "experiment"];

/** What an argument or an option's value names, going by what it is called. Undefined for free text. */
export function valueKindOf(
  slot: Argument | Option,
  command: Command,
  afterOthers = false,
): Kind | undefined {
  const group = command.parent?.name() ?? "";
  if (slot instanceof Option) {
    // `--issue <ref>` takes a ticket, so branches are not offered.
    if (slot.name() === "issue") return undefined;
    const placeholder = /[<[]([\w-]+)/.exec(slot.flags)?.[1] ?? "";
    return named(placeholder) ?? named(slot.name());
  }
  // `sandbox exec` takes a sandbox, then another program's command line.
  if (command.name() === "exec") return afterOthers ? "file" : BY_GROUP[group];
  if (/^(name|id)s?$/.test(slot.name())) return NAMING.includes(command.name()) ? undefined : BY_GROUP[group];
  return named(slot.name());
}

function named(name: string): Kind | undefined {
  return BY_NAME[name] ?? BY_NAME[name.replace(/e?s$/, "")] ?? BY_NAME[name.replace(/s$/, "")];
}
