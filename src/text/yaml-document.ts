import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { CstError } from "./errors.js";
import { schemaProblem } from "./schema-problem.js";
import { clip, firstLine, plainIndents } from "./text.js";

export type YamlDocument = ReturnType<typeof parseYaml>;
type Path = readonly (string | number)[];

const FIX_THE_LINE = "Fix that line and try again.";
export const COLON_HINT = 'Text that holds ": " goes in quotes.';
const OVERINDENTED = /\n[ \t]*(- \S|[a-z]+[A-Z]\w+:\S)/;
const COMMENT_HINT = "Put the whole value in quotes; for a comment, put a space after the #.";

/** Parses YAML that a person wrote, so that every mistake in it can be reported with its line. */
export function parseYaml(text: string, file: string) {
  const lineCounter = new LineCounter();
  const plain = plainIndents(text);
  const document = parseDocument(plain, { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number, message: string, hint = FIX_THE_LINE) =>
    new CstError("file-invalid", `${file}:${lineCounter.linePos(offset).line}: ${message}`, hint);
  const [error] = document.errors;
  if (error?.code === "MULTIPLE_DOCS")
    throw at(error.pos[0], "a second YAML document starts here", "Take out the --- and join the two.");
  if (error?.code === "BLOCK_AS_IMPLICIT_KEY")
    throw at(error.pos[0], "YAML cannot read this line", `Check its indentation. ${COLON_HINT}`);
  if (error) throw at(error.pos[0], firstLine(error.message));
  visit(document, {
    Scalar(_, { type, source = "", range, tag }) {
      const [start = 0, end = 0] = range ?? [];
      // `check: ! grep -r TODO src` would lose its `!`, and so check the opposite.
      if (tag?.startsWith("!"))
        throw at(
          start,
          `YAML drops the "${tag}" at the start of this value`,
          "Put the whole value in quotes.",
        );
      // An item or a field that is indented too far becomes more words of the value above it.
      const joined = type === "PLAIN" && OVERINDENTED.exec(plain.slice(start, end));
      if (joined)
        throw at(
          start + joined.index + 1,
          "YAML joins this line to the text above it",
          "Indent it as its siblings are. For text of several lines, start the value with |",
        );
      // A comment has a space after its mark. `Fix bug #12` and `Make it #fff` are sentences that YAML cuts short.
      const mark = type === "PLAIN" && /^[ \t]+#([^\s#])/.exec(plain.slice(end, end + 80))?.[1];
      if (mark && (/\d/.test(mark) || source.includes(" ")))
        throw at(
          end,
          `YAML reads "${clip(source, 60)}" as the value and the rest as a comment`,
          COMMENT_HINT,
        );
    },
  });

  const offsetOf = (path: Path): number => {
    if (path.length === 0) return document.contents?.range[0] ?? 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(path.slice(0, -1));
  };
  /** An error that names the file and the line of the value at `path`. */
  const problem = (path: Path, message: string, hint?: string) => at(offsetOf(path), message, hint);
  /** Validates the value at `path`, or throws such an error. */
  const check = <Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path = []) => {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const found = schemaProblem(schema, parsed.error);
    throw problem([...path, ...found.path], found.message);
  };
  try {
    return { value: document.toJS() as unknown, problem, check };
  } catch (cause) {
    // An alias with no anchor, or more aliases than any honest file has.
    throw at(0, firstLine(String(cause)));
  }
}
