import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The bundle holds other people's code, whose licences ask to travel with it. */
export function writeLicences(metafiles, otherNotices) {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [
      `${name} ${version} (${license})`,
      ...texts.map((file) => readFileSync(join(folder, file), "utf8").trim()),
    ].join("\n\n");
  });
  writeFileSync(
    "dist/LICENCES.txt",
    `${[...notices, ...otherNotices].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`,
  );
}
