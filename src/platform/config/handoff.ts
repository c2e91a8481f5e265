import * as z from "zod";
import { patternField } from "./fields.js";

export const handoffFields = {
  handoff: z
    .strictObject({
      alwaysInScope: z
        .array(patternField)
        .default([])
        .describe(
          'Paths that a fix may change besides its "Files in play" and tests, as .gitignore patterns',
        ),
    })
    .prefault({}),
};
