import * as z from "zod";
import { isRecord } from "../../../text/json.js";
import { didYouMean } from "../../../text/suggest.js";
import { placeholdersIn } from "../../../text/template.js";
import { clip, firstLine } from "../../../text/text.js";
import { parseYaml, type YamlDocument } from "../../../text/yaml-document.js";
import { compositionFormat, PLACEHOLDERS, STEP_FORMATS } from "./format.js";
import { GIVEN_ROLE, rolesOf, type Step, stepSchema } from "./step.js";

export interface Composition {
  description: string;
  steps: Step[];
}

type Path = (string | number)[];

const KINDS = Object.keys(STEP_FORMATS) as (keyof typeof STEP_FORMATS)[];
const SCRIPTS = ["run", "check", "if"];
const TEMPLATES = [...SCRIPTS, "prompt", "approve"];
const HERE_DOCUMENT = /<<-?\s*['"\\]?(\w+).*\n([\s\S]*?)^\s*\1$/gm;

/** Reads a composition. Every mistake in it is reported with its line, before anything runs. */
export function parseComposition(text: string, file: string, roleNames: readonly string[]): Composition {
  const document = parseYaml(text, file);
  const { description = "", steps } = document.check(compositionFormat(z.unknown()), document.value ?? {});
  return {
    description,
    steps: steps.map((written, index) => {
      const path = ["steps", index];
      const fields = typeof written === "string" ? { [written]: null } : isRecord(written) ? written : {};
      if (
        typeof written === "string" &&
        !(written in STEP_FORMATS) &&
        roleNames.includes(written.toLowerCase())
      )
        throw document.problem(path, "this step does not say what it is", `Write "role: ${written}".`);
      const unquoted = [...TEMPLATES, "role"].find((key) => isRecord(fields[key]));
      if (unquoted)
        throw document.problem(
          [...path, unquoted],
          `"${unquoted}" must be text`,
          'Put it in quotes: YAML reads a leading { or a ": " as its own syntax.',
        );
      const step = stepSchema.parse(toStep(document, fields, path));
      checkPlaceholders(document, fields, path);
      const unknown = rolesOf(step).find(
        (role) => role !== GIVEN_ROLE && !roleNames.includes(role.toLowerCase()),
      );
      if (unknown === undefined) return step;
      throw document.problem(
        path,
        `there is no role "${unknown}"`,
        `${didYouMean(unknown, roleNames)}The roles are: ${roleNames.join(", ")}`,
      );
    }),
  };
}

function toStep(
  document: YamlDocument,
  fields: Record<string, unknown>,
  path: Path,
): z.input<typeof stepSchema> {
  const [kind, second] = KINDS.filter((key) => key in fields);
  if (second)
    throw document.problem(
      [...path, second],
      `a step cannot be both "${kind}" and "${second}"`,
      "Start a new step with a hyphen.",
    );
  switch (kind) {
    case "role": {
      const step = document.check(STEP_FORMATS.role, fields, path);
      // A review that could not fail the run would be a false success.
      if (step.role.toLowerCase() === "reviewer")
        return { name: "review", ...step, kind: "ralph", start: "review", loops: false };
      return { name: step.role, ...step, kind };
    }
    case "ralph": {
      const step = document.check(STEP_FORMATS.ralph, fields, path);
      return { name: kind, ...step, ...step.ralph, kind };
    }
    case "run": {
      const step = document.check(STEP_FORMATS.run, fields, path);
      return { name: clip(firstLine(step.run), 40), ...step, kind, command: step.run };
    }
    case "check": {
      const step = document.check(STEP_FORMATS.check, fields, path);
      if (step.check === null)
        return { name: kind, ...step, kind: "ralph", start: "review", loops: false, reviewer: null };
      return { name: clip(firstLine(step.check), 40), ...step, kind, command: step.check };
    }
    case "approve": {
      const step = document.check(STEP_FORMATS.approve, fields, path);
      return { name: kind, ...step, kind, question: step.approve ?? "Go on?" };
    }
    case "pr":
      return { name: kind, ...document.check(STEP_FORMATS.pr, fields, path), kind };
    default: {
      const guess = Object.keys(fields)
        .map((key) => didYouMean(key, KINDS))
        .find(Boolean);
      throw document.problem(
        path,
        "this step does not say what it is",
        `${guess ?? ""}A step has one of: ${KINDS.join(", ")}`,
      );
    }
  }
}

function checkPlaceholders(document: YamlDocument, fields: Record<string, unknown>, path: Path): void {
  for (const key of TEMPLATES) {
    const template = fields[key];
    const unknown = placeholdersIn(typeof template === "string" ? template : "").find(
      (name) => !PLACEHOLDERS.some((known) => known === name),
    );
    const [stranded] = [...String(SCRIPTS.includes(key) && template).matchAll(HERE_DOCUMENT)].flatMap(
      ([, , body = ""]) => placeholdersIn(body),
    );
    if (unknown === undefined && stranded !== undefined)
      throw document.problem(
        [...path, key],
        `{${stranded}} cannot stand in a here-document`,
        `Write value={${stranded}} on a line before it, and $value in an unquoted one.`,
      );
    if (unknown === undefined) continue;
    throw document.problem(
      [...path, key],
      `{${unknown}} is not a placeholder`,
      `${didYouMean(unknown, PLACEHOLDERS)}Write {{${unknown}}} for the text itself. The placeholders are: ${PLACEHOLDERS.join(", ")}`,
    );
  }
}
