import * as z from "zod";
import { patternField, textField } from "./fields.js";

export const sandboxConfigSchema = z.strictObject({
  allowWrite: z
    .array(textField)
    .default([])
    .describe("Folders outside the sandbox that the agent and the checks may write"),
  allowRead: z
    .array(textField)
    .default([])
    .describe("Credential files that the agent and the checks may still read, such as ~/.ssh"),
  allowDomains: z
    .array(
      textField.regex(/^(\*\.)?[\w-]+(\.[\w-]+)*$/, "expected a host such as example.com or *.example.com"),
    )
    .default([])
    .describe("Hosts that the agent's shell may reach, besides package registries"),
  copy: z
    .array(patternField)
    .default([])
    .describe("Ignored files to copy from your checkout, as .gitignore patterns"),
  passEnv: z
    .array(textField)
    .default([])
    .describe("Credential variables that the agent's shell, checks and installs may still see"),
  setup: textField
    .optional()
    .describe("A command that readies a new tree, run after its dependencies are in place"),
});
export type SandboxConfig = z.infer<typeof sandboxConfigSchema>;
