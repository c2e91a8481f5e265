import * as z from "zod";
import { patternField, textField } from "./fields.js";

export const termField = textField
  .max(200, "must be at most 200 characters")
  .regex(/^.*[\p{L}\p{N}].*[\p{L}\p{N}].*$/u, "must be one line with at least two letters or digits");

export const privacyFields = {
  privacy: z
    .strictObject({
      terms: z
        .array(termField)
        .default([])
        .describe("Names that reach the model only as aliases; the repository's and the user's both apply"),
      ignore: z
        .array(patternField)
        .default([])
        .describe("Paths that `cst privacy scan` leaves out, as .gitignore patterns"),
      allowSecrets: z
        .array(patternField)
        .default([])
        .describe("Paths where a commit may add keys, such as test fixtures, as .gitignore patterns"),
      proxySubscription: z
        .boolean()
        .default(false)
        .describe("Lets a subscription login go through cst's local proxy; counts only in the user's config"),
    })
    .prefault({}),
};
