// Writes the files that are derived from the source. With --check, fails if any has drifted.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { commandReference } from "./command-reference.js";
import { importSource } from "./import-source.js";

const jsonSchema = (schema) =>
  `${JSON.stringify(z.toJSONSchema(schema, { io: "input", target: "draft-7" }), null, 2)}\n`;

const { configSchema } = await importSource("src/platform/config/schema.ts");
const { compositionSchema } = await importSource("src/engine/plan/composition/parse.ts");
const { batchSchema } = await importSource("src/workflows/batch/yaml.ts");

const { buildProgram } = await importSource("src/cli/program.ts");

// Every command that redacts needs these, and most of them would be slowed by loading the ecosystems themselves.
const { filePatterns, fromAll } = await importSource("src/ecosystems/registry.ts");
const forPrivacy = {
  settingsFiles: fromAll(({ userSettings }) => userSettings?.files.match(/\S+/g)).join(" "),
  sourceFiles: fromAll(({ survey }) => Object.values(survey.languages).map(({ source }) => source)).join("|"),
  notWrittenByHand: ["installed", "generated", "bulk"].flatMap(filePatterns).join(" "),
};

const files = {
  "docs/commands.md": commandReference(buildProgram()),
  "schemas/batch.schema.json": jsonSchema(batchSchema),
  "schemas/config.schema.json": jsonSchema(configSchema),
  "schemas/composition.schema.json": jsonSchema(compositionSchema()),
  "src/privacy/ecosystems.generated.json": `${JSON.stringify(forPrivacy, null, 2)}\n`,
};

for (const [path, content] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(path, content);
  else if (!existsSync(path) || readFileSync(path, "utf8") !== content) {
    console.error(`${path} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
