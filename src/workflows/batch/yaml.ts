import * as z from "zod";
import { textField } from "../../platform/config/fields.js";
import { withoutTerminalCodes } from "../../text/text.js";
import { COLON_HINT, parseYaml } from "../../text/yaml-document.js";
import type { TaskEntry } from "./tasks.js";

const word = z.union([textField, z.int()], "expected text or a whole number");
const oneOrMany = <Item extends z.ZodType>(item: Item, what: string) =>
  z.union([item, z.array(item)], `expected ${what}, or a list of them`);

const taskSchema = z.strictObject({
  name: word.optional().describe("Names the run and its branch, and stands for the task in `needs`"),
  task: textField.optional().describe("What to do"),
  issue: word.optional().describe("An issue or work item to make the task, by number or URL"),
  needs: oneOrMany(word, "a task's name").nullish().describe("The tasks whose results this one starts from"),
  checks: oneOrMany(textField, "a command").optional().describe("In place of the batch's checks"),
  composition: textField.optional().describe("In place of the batch's composition"),
  model: textField.optional().describe("In place of the batch's model"),
  maxCost: z.number().positive().optional().describe("US dollars for this task, within the batch's budget"),
});
const item = z.union([textField, taskSchema]);
const fileSchema = <Tasks extends z.ZodType>(tasks: Tasks) =>
  z.strictObject({ $schema: z.string().optional(), version: z.literal(1).optional(), tasks });

/** @public For editors. The parser checks one task at a time, which gives better messages than a union. */
export const batchSchema = z.union([
  z.array(item),
  fileSchema(z.union([z.array(item), z.record(z.string(), item)])),
]);

export function yamlEntries(text: string, file: string): TaskEntry[] {
  const { value, check, problem } = parseYaml(text, file);
  const anyTasks = z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())], "expected a list");
  const tasks = Array.isArray(value) ? value : check(fileSchema(anyTasks), value ?? { tasks: [] }).tasks;
  return Object.entries(tasks).map(([key, written]) => {
    const path = [...(tasks === value ? [] : ["tasks"]), Array.isArray(tasks) ? Number(key) : key];
    // `- Fix the parser: it drops commas` is a map to YAML.
    const sentence = written instanceof Object && Object.keys(written).find((field) => / .* /.test(field));
    if (sentence) throw problem(path, `YAML reads "${sentence}" as the name of a field`, COLON_HINT);
    const fields = check(taskSchema, typeof written === "string" ? { task: written } : written, path);
    const { name = Array.isArray(tasks) ? undefined : key, task = "", issue, needs, checks } = fields;
    if (!task && issue === undefined) throw problem(path, 'a task needs a "task" or an "issue"');
    return {
      ...fields,
      name: name?.toString().trim(),
      task: withoutTerminalCodes(task).trim(),
      issue: issue?.toString(),
      needs: [needs ?? []].flat().map((need) => String(need).trim()),
      checks: checks === undefined ? undefined : [checks].flat(),
      problem: (message, hint) => problem(path, message, hint),
    };
  });
}
