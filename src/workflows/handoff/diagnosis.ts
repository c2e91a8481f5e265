import { withoutBullet } from "../../handoff/format/read.js";
import { type Handoff, pathsIn } from "../../handoff/read.js";
import type { StepProgress } from "../../runs/schema.js";
import { bullets } from "../../text/markdown.js";
import { asLines } from "../../text/text.js";

/** Ends each line that a model wrote. The next diagnosis replaces those, and keeps the user's. */
const MARK = " (suggested)";

/** How a role's answer changes the handoff. Undefined when it holds no diagnosis. */
export function diagnosisEdit({ root, sections }: Handoff, answer: StepProgress["answer"] = {}) {
  const text = (field: string) => [answer[field] ?? []].flat().join("\n").trim();
  const list = (field: string) =>
    [answer[field] ?? []]
      .flat()
      .flatMap((item) => withoutBullet(item).replace(MARK, "").replace(/\s+/g, " ").trim() || []);
  if (!text("diagnosis")) return undefined;

  const theirs = (section: string) =>
    section
      .split("\n")
      .filter((line) => !line.trimEnd().endsWith(MARK))
      .join("\n")
      .trim();
  const merged = (section: string, items: string[]) => {
    const kept = theirs(section);
    const added = [...new Set(items)].filter((item) => !kept.split("\n").map(withoutBullet).includes(item));
    const all = asLines([kept, bullets(added.map((item) => item + MARK))]);
    return all === section ? undefined : all;
  };
  const files = list("files").map((item) => {
    const [name = "", ...note] = item.split(/ [—–-] /);
    // Quoted, a file that is yet to be made needs no extension to be known as a path.
    const { paths } = pathsIn(root, /^[^\s`,]+$/.test(name) ? `\`${name}\`` : name);
    return paths.length === 1 && !/[(:]\s|\s\(/.test(name) ? [`\`${paths[0]}\``, ...note].join(" — ") : item;
  });
  return {
    replace: {
      rootCause: text("diagnosis"),
      expected: sections.expected ? undefined : text("expected") || undefined,
      files: merged(sections.files, files),
      entryPoints: merged(sections.entryPoints, list("entry_points")),
      symbols: merged(sections.symbols, list("symbols")),
      constraints: merged(sections.constraints, list("constraints")),
    },
    append: {
      pending: bullets(
        list("other_issues").flatMap((issue) => (sections.pending.includes(issue) ? [] : `[ ] ${issue}`)),
      ),
    },
  };
}
