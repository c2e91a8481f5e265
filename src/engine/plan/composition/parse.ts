import * as z from "zod";
import { isRecord } from "../../../text/json.js";
import { didYouMean } from "../../../text/suggest.js";
import { placeholdersIn } from "../../../text/template.js";
import { parseYaml, type YamlDocument } from "../../../text/yaml-document.js";
import { GIVEN_ROLE, type StepFlags } from "../../steps/kind.js";
import { PLACEHOLDERS } from "../../steps/placeholders.js";
import { STEP_KINDS, type Step, stepSchema, traitsOf } from "../../steps/registry.js";

export interface Composition {
  description: string;
  steps: Step[];
}

type Path = (string | number)[];

const KEYS = [...new Set(STEP_KINDS.map(({ key }) => key))];
const HERE_DOCUMENT = /<<-?\s*['"\\]?(\w+).*\n([\s\S]*?)^\s*\1$/gm;

function compositionFormat<Written extends z.ZodType>(step: Written) {
  return z.strictObject({
    version: z.literal(1).optional(),
    name: z.string().optional().describe("For readers; the file's name is what counts"),
    description: z.string().optional(),
    steps: z.array(step).min(1).max(200),
  });
}

/** @public The whole file, for editors. */
export function compositionSchema() {
  const bare = STEP_KINDS.filter(({ key, format }) => format.safeParse({ [key]: null }).success);
  return compositionFormat(
    z.union([z.enum(bare.map(({ key }) => key)), ...STEP_KINDS.map(({ format }) => format)]),
  );
}

/** Reads a composition. Every mistake in it is reported with its line, before anything runs. */
export function parseComposition(
  text: string,
  file: string,
  roleNames: readonly string[],
  { followsWork, ...flags }: StepFlags = {},
): Composition {
  const document = parseYaml(text, file);
  const { description = "", steps } = document.check(compositionFormat(z.unknown()), document.value ?? {});
  return {
    description,
    steps: steps.map((written, index) => {
      const path = ["steps", index];
      if (typeof written === "string" && !KEYS.includes(written) && roleNames.includes(written.toLowerCase()))
        throw document.problem(path, "this step does not say what it is", `Write "role: ${written}".`);
      const fields = typeof written === "string" ? { [written]: null } : isRecord(written) ? written : {};
      const step = readStep(document, fields, path, { ...flags, followsWork });
      const { roles, edits } = traitsOf(step);
      followsWork ||= edits !== "never";
      const unknown = roles.find((role) => role !== GIVEN_ROLE && !roleNames.includes(role.toLowerCase()));
      if (unknown === undefined) return step;
      throw document.problem(
        path,
        `there is no role "${unknown}"`,
        `${didYouMean(unknown, roleNames)}The roles are: ${roleNames.join(", ")}`,
      );
    }),
  };
}

function readStep(
  document: YamlDocument,
  fields: Record<string, unknown>,
  path: Path,
  flags: StepFlags,
): Step {
  const [key, second] = KEYS.filter((each) => each in fields);
  if (second)
    throw document.problem(
      [...path, second],
      `a step cannot be both "${key}" and "${second}"`,
      "Start a new step with a hyphen.",
    );
  const kinds = STEP_KINDS.filter((each) => each.key === key);
  const kind =
    kinds.find((each) => each.claims?.(fields[each.key], flags)) ?? kinds.find(({ claims }) => !claims);
  if (!kind) {
    const guess = Object.keys(fields)
      .map((each) => didYouMean(each, KEYS))
      .find(Boolean);
    throw document.problem(
      path,
      "this step does not say what it is",
      `${guess ?? ""}A step has one of: ${KEYS.join(", ")}`,
    );
  }
  const templates = { ...kind.templates, if: "shell" };
  const unquoted = [...Object.keys(templates), "role"].find((each) => isRecord(fields[each]));
  if (unquoted)
    throw document.problem(
      [...path, unquoted],
      `"${unquoted}" must be text`,
      'Put it in quotes: YAML reads a leading { or a ": " as its own syntax.',
    );
  for (const [field, why] of Object.entries(kind.refuses?.(fields) ?? {}))
    if (why)
      throw document.problem([...path, field], `this step cannot take "${field}"`, `${why} Take it out.`);
  const written = document.check(kind.format, fields, path);
  for (const [field, language] of Object.entries(templates))
    checkPlaceholders(document, [...path, field], String(fields[field] ?? ""), language);
  return stepSchema.parse(kind.toStored(written, flags));
}

function checkPlaceholders(document: YamlDocument, path: Path, template: string, language: string): void {
  const unknown = placeholdersIn(template).find((name) => !PLACEHOLDERS.some((known) => known === name));
  if (unknown !== undefined)
    throw document.problem(
      path,
      `{${unknown}} is not a placeholder`,
      `${didYouMean(unknown, PLACEHOLDERS)}Write {{${unknown}}} for the text itself. The placeholders are: ${PLACEHOLDERS.join(", ")}`,
    );
  const [stranded] = [...template.matchAll(HERE_DOCUMENT)].flatMap(([, , body = ""]) => placeholdersIn(body));
  if (language === "shell" && stranded !== undefined)
    throw document.problem(
      path,
      `{${stranded}} cannot stand in a here-document`,
      `Write value={${stranded}} on a line before it, and $value in an unquoted one.`,
    );
}
