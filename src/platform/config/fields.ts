import * as z from "zod";
import { DURATION_EXPECTED, parseDuration } from "../../text/duration.js";
import { tidyPattern } from "../../text/patterns.js";

export const textField = z.string().trim().min(1, "must not be empty");

/** A .gitignore pattern. */
export const patternField = textField.overwrite(tidyPattern);

export const durationField = z
  .string()
  .refine((text) => parseDuration(text) !== undefined, `expected ${DURATION_EXPECTED}`);

export const effortField = z.enum(["low", "medium", "high", "xhigh", "max"]);
