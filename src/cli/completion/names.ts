import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findRoot, findStateDir } from "../../platform/find-root.js";
import { userPath } from "../../platform/paths.js";
import type { Run } from "../../runs/schema.js";
import { orNothing } from "../../text/errors.js";
import type { Candidate } from "./complete.js";

interface Request {
  word: string;
  operands: readonly string[];
  root: string | undefined;
}

/** Each description takes a file read, and in a longer list nobody reads them. */
const MOST_DESCRIBED = 50;

// These read folders rather than call the stores: loading zod or starting git would double the wait.
const SOURCES = {
  run: ({ root, word }) =>
    stored(root, "runs", (folder) => {
      const ids = readdirSync(folder).filter((id) => id.startsWith(word));
      return ids.map((value) => ({
        value,
        description: ids.length > MOST_DESCRIBED ? undefined : describeRun(readRunUnchecked(folder, value)),
      }));
    }),
  step: ({ root, operands: [run = ""] }) =>
    stored(root, "runs", (folder) => {
      const changed = (id: string) => statSync(join(folder, id)).mtimeMs;
      const ids = readdirSync(folder).filter((id) => id.startsWith(run));
      const id = ids.includes(run)
        ? run
        : ids.reduce((a, b) => (changed(a) > changed(b) ? a : b), ids[0] ?? "");
      return plain(readRunUnchecked(folder, id)?.steps?.map(({ name }) => name) ?? []);
    }),
  sandbox: ({ root }) =>
    stored(root, "sandboxes", (folder) =>
      plain(readdirSync(folder).flatMap((file) => (file.endsWith(".json") ? file.slice(0, -5) : []))),
    ),
  archive: ({ root }) =>
    stored(root, join("archive", "handoffs"), (folder) =>
      readdirSync(folder)
        .reverse()
        .flatMap((file) => {
          const [, day, kind, value] = /^(.{10}).*?_([a-z]+)_(.+)\.md$/.exec(file) ?? [];
          return value ? { value, description: `${kind}, ${day}` } : [];
        }),
    ),
  composition: ({ root }) => catalogued(root, "compositions"),
  role: ({ root }) => catalogued(root, "prompts"),
  async skill({ root }) {
    const { skillIds } = await import("../../skills/folders.js");
    return plain(skillIds(root));
  },
  session: async ({ root, word }) =>
    (await import("./sessions.js")).sessionNames(word, root ?? process.cwd()),
  model: () => plain(["haiku", "sonnet", "opus"]),
  async branch() {
    const { spawnSync } = await import("node:child_process");
    const args = ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes", "refs/tags"];
    const { stdout } = spawnSync("git", args, { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
    return plain((stdout ?? "").split("\n").filter(Boolean));
  },
  timezone: () => plain(["UTC", ...Intl.supportedValuesOf("timeZone")]),
  async setting() {
    const { settingFields } = await import("../../workflows/config/fields.js");
    return settingFields().map(({ key, field }) => ({ value: key, description: field.description }));
  },
  async value({ operands: [key = ""] }) {
    const { choicesOf } = await import("../../workflows/config/fields.js");
    return plain(choicesOf(key));
  },
} satisfies Record<string, (request: Request) => Candidate[] | Promise<Candidate[]>>;

export type NameKind = keyof typeof SOURCES;

/** The names of one kind that exist now and begin with `word`. */
export async function namesOf(
  kind: NameKind,
  word: string,
  operands: readonly string[],
): Promise<Candidate[]> {
  const names = await SOURCES[kind]({ word, operands, root: findRoot(process.cwd()) });
  return names.filter(({ value }) => value.startsWith(word));
}

function plain(values: readonly string[]): Candidate[] {
  return values.map((value) => ({ value }));
}

function stored(root: string | undefined, name: string, list: (folder: string) => Candidate[]): Candidate[] {
  const folder = root && join(findStateDir(root), name);
  return folder && existsSync(folder) ? list(folder) : [];
}

async function catalogued(
  root: string | undefined,
  folder: "prompts" | "compositions",
): Promise<Candidate[]> {
  const { catalog, namesIn } = await import("../../engine/plan/catalog.js");
  return plain(namesIn(catalog(root ?? userPath(), folder)));
}

/** Reads run.json without its schema, which would be slow to load. */
function readRunUnchecked(folder: string, id: string): Partial<Run> | undefined {
  return orNothing(() => JSON.parse(readFileSync(join(folder, id, "run.json"), "utf8")));
}

function describeRun(run: Partial<Run> | undefined): string | undefined {
  return run?.title && `${run.ending?.outcome ?? "unfinished"}: ${run.title}`;
}
