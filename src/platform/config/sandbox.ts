import * as z from "zod";
import { patternField, textField } from "./fields.js";

const SERVICE = "expected a port such as 5432, or a socket's full path such as /run/docker.sock";
export const hostServiceSchema = z.union(
  [z.int(SERVICE).min(1, SERVICE).max(65_535, SERVICE), textField.regex(/^~?\//, SERVICE)],
  SERVICE,
);
/** A server on the user's machine, by its TCP port or its Unix socket. */
export type HostService = z.infer<typeof hostServiceSchema>;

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
  hostServices: z
    .array(hostServiceSchema)
    .default([])
    .describe("Ports and Unix sockets of this machine that checks may reach; they then run one at a time"),
  hostNetwork: z
    .boolean()
    .default(false)
    .describe("Whether checks share this machine's whole network; they then run one at a time"),
  doWithout: z
    .array(z.union([z.int(), textField]))
    .default([])
    .describe(
      "Ports, sockets, variables and files that the tests want, and that cst withholds without asking",
    ),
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
