// Writes the files that are derived from the source. With --check, fails if any has drifted.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { commandReference } from "./command-reference.js";
import { importSource } from "./import-source.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const jsonSchema = (schema) => json(z.toJSONSchema(schema, { io: "input", target: "draft-7" }));

// Config and privacy lie below the forges. This comes first, since the config's schema reads it.
const { ALL_FORGES } = await importSource("src/forges/index.ts");
write({
  "src/platform/config/forges.generated.json": json(
    Object.fromEntries(ALL_FORGES.map(({ kind, name }) => [kind, name])),
  ),
  "src/privacy/forges.generated.json": json({ logins: ALL_FORGES.map(({ logins }) => logins).join(" ") }),
});

const { configSchema } = await importSource("src/platform/config/schema.ts");
const { compositionSchema } = await importSource("src/engine/plan/composition/parse.ts");
const { batchSchema } = await importSource("src/workflows/batch/yaml.ts");

const { buildProgram } = await importSource("src/cli/program.ts");

// Every command that redacts needs these, and most of them would be slowed by loading the ecosystems themselves.
const { filePatterns, fromAll } = await importSource("src/ecosystems/registry.ts");
const forPrivacy = {
  settingsFiles: fromAll(({ userSettings }) => userSettings?.files.match(/\S+/g)).join(" "),
  sourceFiles: fromAll(({ survey }) => Object.values(survey.languages).map(({ source }) => source)).join("|"),
  namesLibraries: fromAll(({ survey }) => survey.namesLibraries?.source).join("|"),
  cacheFolders: filePatterns("cacheFolders"),
  notWrittenByHand: ["installed", "generated", "bulk"].flatMap(filePatterns).join(" "),
};
const activity = (kind) => fromAll(({ commands }) => commands.activities[kind]?.source).join("|");

write({
  "docs/commands.md": commandReference(buildProgram()),
  "schemas/batch.schema.json": jsonSchema(batchSchema),
  "schemas/config.schema.json": jsonSchema(configSchema),
  "schemas/composition.schema.json": jsonSchema(compositionSchema()),
  "src/privacy/ecosystems.generated.json": json(forPrivacy),
  "src/explore/session/activities.generated.json": json({ test: activity("test"), build: activity("build") }),
});

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    if (!process.argv.includes("--check")) writeFileSync(path, content);
    else if (!existsSync(path) || readFileSync(path, "utf8") !== content) {
      console.error(`${path} is out of date. Run: npm run generate`);
      process.exitCode = 1;
    }
  }
}
