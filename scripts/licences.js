import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const COPYRIGHT = /^Copyright .*/gm;

/** The bundle holds other people's code, whose licences ask to travel with it. */
export function writeLicences(metafiles, otherNotices) {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = texts.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n");
    return { title: `${name} ${version} (${license})`, text };
  });
  // Most differ only in their copyright lines, so each set of terms is printed once, below all who use it.
  const holders = new Map();
  for (const { title, text } of [...notices, ...otherNotices]) {
    const terms = text
      .replace(COPYRIGHT, "")
      .replace(/(\r?\n){3,}/g, "\n\n")
      .trim();
    holders.set(terms, [...(holders.get(terms) ?? []), [title, ...(text.match(COPYRIGHT) ?? [])].join("\n")]);
  }
  const sections = [...holders].map(([terms, users]) => [...users.sort(), terms].join("\n\n"));
  writeFileSync("dist/LICENCES.txt", `${sections.sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
