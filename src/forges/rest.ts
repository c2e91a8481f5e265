import * as z from "zod";
import { CstError } from "../text/errors.js";
import { type Cli, callForJson, callForLines } from "./cli.js";

const PAGE_SIZE = 100;
const MOST_PAGES = 200;

/** A REST API, reached through `gh api` or `glab api`. Text travels as JSON on standard input. */
export class Rest {
  constructor(private readonly cli: Cli) {}

  get<Answer>(purpose: string, path: string, schema: z.ZodType<Answer>) {
    return callForJson(this.cli, { purpose, args: ["api", path] }, schema);
  }

  send<Answer>(purpose: string, route: [string, string], body: object, schema: z.ZodType<Answer>) {
    const [method, path] = route;
    const args = ["api", path, `--method=${method}`, "--header=Content-Type: application/json", "--input=-"];
    return callForJson(this.cli, { purpose, args, input: JSON.stringify(body) }, schema);
  }

  /** Every page of a list; `key` names the field that holds it, where it is wrapped. */
  list<Answer>(purpose: string, path: string, item: z.ZodType<Answer>, key?: string) {
    const unwrap = (page: unknown) => (key ? Reflect.get(Object(page), key) : page);
    return this.#pages(purpose, path, z.preprocess(unwrap, z.array(item)), PAGE_SIZE);
  }

  /** As `list`, where the server drops what the user may not see from each page, so a short one is not the last. */
  filteredList<Answer>(purpose: string, path: string, item: z.ZodType<Answer>) {
    return this.#pages(purpose, path, z.array(item), 1);
  }

  lines(purpose: string, path: string, onLine: (line: string) => void, flags: string[] = []): Promise<void> {
    return callForLines(this.cli, { purpose, args: ["api", path, ...flags] }, onLine);
  }

  /** Reads on until a page has fewer than `least` items. */
  async #pages<Item>(purpose: string, path: string, schema: z.ZodType<Item[]>, least: number) {
    const items: Item[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const query = `${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}&page=${page}`;
      const found = await this.get(purpose, path + query, schema);
      items.push(...found);
      if (found.length < least) return items;
    }
    throw new CstError(
      "forge-failed",
      `cst could not ${purpose}: the list has more than ${MOST_PAGES * PAGE_SIZE} entries.`,
      "Give what matters of it in your own words instead.",
      1,
    );
  }
}

/** A text that the API gives as null when it is empty. */
export const textOrNone = z
  .string()
  .nullish()
  .transform((text) => text ?? "");
