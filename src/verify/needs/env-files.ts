import { readFileSync } from "node:fs";
import { basename, relative } from "node:path";
import { parseEnv } from "node:util";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { checkoutCredentialFiles } from "../../privacy/secrets/credential-files.js";
import { isEnvFile, secretsIn } from "../../privacy/secrets/env-files.js";
import { copiedFiles } from "../../sandbox/dependencies/ignored-files.js";
import { orNothing } from "../../text/errors.js";
import { standInFor } from "./compare.js";

/** Only a shell reads the first, and the others are for deployments, which no test should be given. */
const NOT_FOR_TESTS = /^\.envrc|(^|[._-])(prod(uction)?|staging|bak|backup|old)($|[._-])/i;

/** The env files that the user's checkout has and a tree is not given, relative to it. */
export async function withheldEnvFiles(root: string, config: SandboxConfig): Promise<string[]> {
  const files = checkoutCredentialFiles(root)
    .filter((path) => isEnvFile(path) && !NOT_FOR_TESTS.test(basename(path)))
    .map((path) => relative(root, path));
  const copied = files.length > 0 ? await copiedFiles(root, config) : [];
  return files.filter((path) => !copied.includes(path));
}

/** The same names, with values that open nothing. Plain settings stay, as the code may refuse any other. */
export function standInFile(file: string): string {
  const text = orNothing(() => readFileSync(file, "utf8")) ?? "";
  return Object.entries(parseEnv(text.trimStart()))
    .map(([name, value = ""]) => {
      const isPlain =
        /^[\w-]*$/.test(value) && !secretsIn(file, `${name}=${value}`).some(({ credential }) => credential);
      return `${name}=${isPlain ? value : standInFor(value)}\n`;
    })
    .join("");
}
