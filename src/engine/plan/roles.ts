import { existsSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import * as z from "zod";
import { INTENTS } from "../../core/route.js";
import { effortField, textField } from "../../platform/config/fields.js";
import { readText } from "../../platform/read-text.js";
import { warn } from "../../platform/warn.js";
import { CstError } from "../../text/errors.js";
import { isRecord } from "../../text/json.js";
import { splitFrontMatter } from "../../text/markdown.js";
import { nearest } from "../../text/suggest.js";
import { parseYaml } from "../../text/yaml-document.js";
import { catalog, findEntry, visible } from "./catalog.js";

const headerSchema = z.object({
  description: z.string().optional(),
  /** What the role does, for routing. Without it, the task's own intent counts. */
  intent: z.enum(INTENTS).optional(),
  /** `documents` may write only in `.cst/work/`. */
  access: z.enum(["write", "documents", "read"]).optional(),
  tools: z
    .preprocess((tools) => (typeof tools === "string" ? tools.split(",") : tools), z.array(textField))
    .optional(),
  model: textField.optional(),
  effort: effortField.optional(),
});

const FIELDS = Object.keys(headerSchema.shape);
/** Fields that only describe the file. */
const LABELS = ["name", "title", "color", "author", "version", "tags"];
/** Below a title, or after a `---` that is never closed, `access: read` is only a line of the prompt. */
const STRAY_SETTING =
  /^access: *["']?(read|documents|write)["']? *$|(?<=^--- *\n(?:[\w-]+:.*\n){0,20})(tools|model|effort): *\S.*/im;

/** Claude Code's own fields that look like one of ours. */
const CLAUDE_CODE_FIELDS = ["hooks", "mode"];

export const roleSchema = headerSchema.extend({
  name: z.string(),
  prompt: z.string(),
  /** The document that holds the prompt, for a role that an earlier step writes. */
  document: z.string().optional(),
});
export type Role = z.infer<typeof roleSchema>;

/** A role by name, or from the file at that path. One that replaces a built-in keeps the settings that it does not give. */
export function loadRole(root: string, name: string): Role {
  if (/[./]/.test(name)) {
    if (existsSync(name)) return readRole(resolve(name), basename(name, extname(name)));
    throw new CstError(
      "role-missing",
      `There is no role file ${name}.`,
      "Check the path, or list the roles: cst sandbox roles",
    );
  }
  const entries = catalog(root, "prompts");
  const first = findEntry(entries, name, "role");
  const builtIn = entries.find((entry) => entry.name === first.name && entry.source === "built-in");
  // Someone who has written their own developer means it for the solo developer too.
  const standIn =
    first === builtIn && first.name === "developer_single" ? findEntry(entries, "developer", "role") : first;
  const own = standIn.source === "built-in" ? first : standIn;
  return {
    ...(builtIn && builtIn !== own && readRole(builtIn.path, first.name)),
    ...readRole(own.path, first.name),
  };
}

/** Every role in force, with where it comes from. */
export function listRoles(root: string) {
  return visible(catalog(root, "prompts")).map((entry) => {
    const { description = "", access = "write" } = loadRole(root, entry.name);
    return { ...entry, description, access };
  });
}

function readRole(path: string, name: string): Role {
  const text = readText(path) ?? "";
  const { frontMatter, body } = splitFrontMatter(text);
  const stray = frontMatter ? null : STRAY_SETTING.exec(text);
  if (stray)
    throw new CstError(
      "file-invalid",
      `${path}:${text.slice(0, stray.index).split("\n").length}: "${stray[0].trim()}" is not in the front matter, so it would set nothing.`,
      "Start the file with a line ---, then the settings, then another ---.",
    );
  if (!body.trim())
    throw new CstError(
      "role-empty",
      `${path} holds no prompt.`,
      "Write what the role should do, or delete the file.",
    );
  const header = parseYaml(frontMatter, path);
  // Other fields may be there for Claude Code, but a misspelt `access` would leave the role free to write.
  for (const key of Object.keys(isRecord(header.value) ? header.value : {})) {
    const meant = nearest(key, FIELDS);
    if (meant !== undefined && meant !== key && !CLAUDE_CODE_FIELDS.includes(key))
      throw header.problem([key], `"${key}" is not a known field; did you mean "${meant}"?`);
    if (meant !== key && !LABELS.includes(key))
      warn(
        header.problem([key], `"${key}" has no effect in cst, which reads only ${FIELDS.join(", ")}.`)
          .message,
      );
  }
  return { ...header.check(headerSchema, header.value ?? {}), name, prompt: body.trim() };
}

/** Whether a role may change the code, as one does that names no `access`. */
export function writesCode({ access = "write" }: Role): boolean {
  return access === "write";
}

export function roleIn({ roles }: { roles: Record<string, Role> }, name: string): Role {
  const role = roles[name];
  if (!role) throw new Error(`the plan has no role ${name}`);
  return role;
}
