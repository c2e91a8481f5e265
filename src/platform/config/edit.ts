import { existsSync, readFileSync } from "node:fs";
import {
  applyEdits,
  type Edit,
  type FormattingOptions,
  findNodeAtLocation,
  format,
  type JSONPath,
  modify,
  parseTree,
} from "jsonc-parser";
import { CstError } from "../../text/errors.js";
import { replaceSpans } from "../../text/splice.js";
import { writeAtomic } from "../files.js";
import { MB, readText, tooLarge } from "../read-text.js";
import { parseConfigText } from "./document.js";
import { checkConfig } from "./load.js";

/**
 * Sets one field of a config file, or removes it with `undefined`. Comments and layout stay, also inside a
 * list that only grows or shrinks. Nothing is written unless the file is valid JSON and the result valid config.
 */
export function setConfigValue(file: string, path: JSONPath, value: unknown): void {
  // Only the syntax is checked here, so that `cst config set` can correct a wrong value.
  parseConfigText(readText(file) ?? "", file);
  const [, bom = "", text = ""] =
    /^(\uFEFF?)(.*)$/s.exec(existsSync(file) ? readFileSync(file, "utf8") : "") ?? [];
  const edited = withValue(text, path, value, file);
  if (Buffer.byteLength(edited) > MB) throw tooLarge(`With this change, ${file}`, MB);
  checkConfig(edited, file);
  writeAtomic(file, bom + edited);
}

const TIDY_END = /^(,|\s*(\/\/[^\n]*\n\s*)*\])/;
/** Each removal copies the text, so a list with more changes than this is written anew. */
const MOST_REMOVALS = 100;

function withValue(original: string, path: JSONPath, value: unknown, file: string): string {
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
  const eol = original.includes("\r\n") ? "\r\n" : "\n";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol };
  let text = parseTree(original) ? original : `${original.trim() && original.trimEnd() + eol}{}${eol}`;
  const change = (at: JSONPath, to: unknown) => {
    for (const edit of modify(text, at, to, {})) text = withFormattedEdit(text, edit, formattingOptions);
  };
  const find = (at = path) => {
    const tree = parseTree(text);
    return tree && findNodeAtLocation(tree, at);
  };

  const node = find();
  if (!node && value === undefined) return text;
  const blocker = path.findIndex((_, depth) => (find(path.slice(0, depth))?.type ?? "object") !== "object");
  if (!node && blocker !== -1) {
    const parent = blocker === 0 ? "its content" : `"${path.slice(0, blocker).join(".")}"`;
    throw new CstError(
      "config-invalid",
      `${file} cannot hold "${path.join(".")}": ${parent} is not an object.`,
      "Check the field's name; docs/configuration.md lists them all.",
    );
  }
  const before: unknown[] = node?.type === "array" ? (node.children ?? []).map((item) => item.value) : [];
  const after: unknown[] = Array.isArray(value) ? value : [];
  const wanted = new Set(after);
  const kept = before.filter((item) => wanted.has(item));
  const inPlace = kept.length > 0 && kept.every((item, index) => item === after[index]);
  // Items are edited in place only if each has its comma right after it, with no comment between.
  const tidy = node?.children?.every(({ offset, length }) => TIDY_END.test(text.slice(offset + length)));
  if (!inPlace || !tidy || before.length - kept.length > MOST_REMOVALS) {
    change(path, value);
    return text;
  }

  // From the end, so that the offsets of the items before it hold.
  for (const item of (node?.children ?? []).toReversed()) {
    if (!wanted.has(item.value)) text = withoutItem(text, item.offset, item.offset + item.length);
  }
  const list = find();
  const last = list?.children?.at(-1);
  if (!list || !last) return text;
  const end = last.offset + last.length;
  const [, comma = "", comment = ""] = /^([ \t]*,)?([ \t]*\/\/[^\r\n]*)?/.exec(text.slice(end)) ?? [];
  const margin = /\n([ \t]*)[^\n]*$/.exec(text.slice(list.offset, last.offset))?.[1];
  const lead = margin === undefined && !comment ? " " : eol + (margin ?? indent);
  const added = after.slice(kept.length).map((item) => lead + JSON.stringify(item));
  const trailing = /,\s*\]/.test(original) ? comma : "";
  const tail = added.length > 0 ? `,${comment}${added.join(",")}${trailing}` : trailing + comment;
  return text.slice(0, end) + tail + text.slice(end + comma.length + comment.length);
}

/** As `modify` does with formatting options, but that copies the whole text for each line that it indents. */
function withFormattedEdit(original: string, edit: Edit, options: FormattingOptions): string {
  const text = applyEdits(original, [edit]);
  let [start, end] = [edit.offset, edit.offset + edit.content.length];
  // An insertion or a removal also changes the lines around it.
  if (edit.length === 0 || edit.content === "") {
    start = text.lastIndexOf("\n", start) + 1;
    end += text.slice(end).search(/[\r\n]|$/);
  }
  const edits = format(text, { offset: start, length: end - start }, options);
  const spans = edits.map((each) => ({ ...each, start: each.offset, end: each.offset + each.length }));
  return replaceSpans(text, spans, ({ content }) => content);
}

/** Cuts an item and its comma, and its line if it had one to itself. */
function withoutItem(text: string, start: number, end: number): string {
  const head = text.slice(0, start).replace(/\s+$/, "");
  const rest = text.slice(end).replace(/^\s*,/, "");
  const ownLine = text.slice(head.length, start).includes("\n") && /^[ \t]*(\/\/.*)?\r?\n/.test(rest);
  return ownLine ? head + rest.replace(/^[^\r\n]*/, "") : text.slice(0, start) + rest.replace(/^[ \t]+/, "");
}
