import {
  findNodeAtLocation,
  type JSONPath,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { CstError } from "../../text/errors.js";

/** The JSON in a config file's text, whatever its fields. Comments and trailing commas are allowed. */
export function parseConfigText(text: string, path: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase();
    throw new CstError(
      "config-invalid",
      `${path}:${lineAt(text, error.offset)} is not valid JSON: ${cause}.`,
      "Fix that line and try again.",
    );
  }
  refuseRepeatedKeys(text, path);
  return value;
}

/** The line of the value at `field`, or of the nearest value around it that the text has. */
export function lineOf(text: string, field: JSONPath): number {
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, field);
  if (node) return lineAt(text, (node.parent?.type === "property" ? node.parent : node).offset);
  return field.length > 0 ? lineOf(text, field.slice(0, -1)) : 1;
}

/** JSON keeps the last of two values for one key, so the terms or paths under the first would be lost. */
function refuseRepeatedKeys(text: string, path: string): void {
  const objects: Map<string, number>[] = [];
  visit(text, {
    onObjectBegin: () => void objects.push(new Map()),
    onObjectEnd: () => void objects.pop(),
    onObjectProperty(key, _offset, _length, line, _column, parents) {
      const first = objects.at(-1)?.get(key);
      if (first === undefined) return void objects.at(-1)?.set(key, line + 1);
      throw new CstError(
        "config-invalid",
        `${path}:${line + 1}: "${[...parents(), key].join(".")}" is there twice; the first is on line ${first}.`,
        "Put both values under one key, or delete one.",
      );
    },
  });
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
