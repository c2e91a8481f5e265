import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { inScratch } from "../../platform/scratch.js";
import { type Cli, callForJson } from "../cli.js";

const QUIET_JSON = ["--detect=false", "--output=json", "--only-show-errors"];

type Options = Record<string, string | number | undefined>;
type Resource = { area: string; resource: string; route: Options; query?: Options; version?: string };

/** By the ids that az gives them. */
export type AzureRepository = { project: string; repository: string };

/** An Azure DevOps organisation, reached through `az`. */
export class Az {
  readonly #cli: Cli;

  constructor(site: string, signal: AbortSignal | undefined) {
    this.#cli = {
      program: "az",
      site,
      // Without a terminal, az would download a missing extension unasked.
      env: { AZURE_EXTENSION_USE_DYNAMIC_INSTALL: "no", PYTHONUTF8: "1" },
      install: "Install the Azure CLI (https://aka.ms/azure-cli), then: az extension add --name azure-devops",
      login: `Log in: az login, or with a token: az devops login --organization ${site}\nOn a CI runner, set AZURE_DEVOPS_EXT_PAT.`,
      says: {
        loggedOut: /run the login command|requires user authentication|TF400813/i,
        notFound: /TF401232|TF401019|TF401180|TF200016/,
        noExtension: { words: /misspelled or not recognized|requires the extension/, name: "azure-devops" },
      },
      signal,
    };
  }

  run<Answer>(purpose: string, command: string | string[], options: Options, schema: z.ZodType<Answer>) {
    return inScratch((folder) => {
      // az reads a value that starts with @ as a file's name, so a title such as "@/etc/passwd" would publish
      // that file. Each value therefore goes through a file of ours. The = keeps a leading hyphen a value.
      const flags = Object.entries(options).flatMap(([name, value]) => {
        if (value === undefined) return [];
        writeFileSync(join(folder, name), String(value));
        return [`--${name}=@${join(folder, name)}`];
      });
      const words = typeof command === "string" ? command.split(" ") : command;
      const shared = [`--organization=${this.#cli.site}`, ...QUIET_JSON];
      return callForJson(this.#cli, { purpose, args: [...words, ...flags, ...shared] }, schema);
    });
  }

  /** Reads a REST resource that has no command of its own. */
  invoke<Answer>(purpose: string, request: Resource, schema: z.ZodType<Answer>) {
    const { area, resource, route, query, version = "6.0" } = request;
    const parameters = [...pairs("--route-parameters", route), ...pairs("--query-parameters", query)];
    return this.run(
      purpose,
      ["devops", "invoke", ...parameters],
      { area, resource, "api-version": version },
      schema,
    );
  }
}

/** az puts these into the URL as they are. */
function pairs(flag: string, values: Options = {}): string[] {
  const given = Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name}=${encodeURIComponent(value)}`],
  );
  return given.length > 0 ? [flag, ...given] : [];
}
