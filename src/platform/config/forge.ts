import * as z from "zod";
import { textField } from "./fields.js";

import forges from "./forges.generated.json" with { type: "json" };

/** The forges' names in config and stored runs. `npm run generate` takes them from `src/forges/index.ts`. */
export type ForgeKind = keyof typeof forges;
export const FORGE_KINDS = Object.keys(forges) as ForgeKind[];

const names = z.array(textField).default([]);
const fieldGroups = z.strictObject({ system: names, template: names, custom: names }).prefault({});
const labelledFields = z
  .array(z.strictObject({ label: textField, fieldRef: textField, category: z.string().optional() }))
  .default([]);

export const forgeFields = {
  forge: z
    .strictObject({
      kind: z
        .enum(FORGE_KINDS)
        .optional()
        .describe("What the remote's server runs, if its name does not say"),
      remote: textField.optional().describe("The remote that gets pull requests; origin when absent"),
      pushRemote: textField.optional().describe("The remote that gets branches, such as your fork"),
    })
    .prefault({})
    .describe("Where tickets come from and pull requests go"),
  adoOrg: textField
    .regex(/^(https?:\/\/[^\s/]+(\/.*)?|[\w-]+)$/i, "expected an organisation's name or URL")
    .optional()
    .describe("The Azure DevOps organisation that holds work items, as a name or URL"),
  adoFields: z
    .strictObject({
      skipFields: fieldGroups.describe("Fields to leave out of the task"),
      renderedFields: fieldGroups.describe("Fields that need no section of their own"),
      skipPrefixes: names.describe("Fields whose names start like this are left out"),
      metadataFields: labelledFields.describe("Short fields, listed under the title"),
      contentFields: labelledFields.describe("Long fields, each shown as a section"),
    })
    .prefault({})
    .describe("How an Azure DevOps work item becomes a task; adds to the defaults"),
};
