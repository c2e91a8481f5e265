import { findSetting } from "../../workflows/config/fields.js";
import { configRoot, openSettings } from "../../workflows/config/read.js";
import type { Context } from "../context.js";
import { printable, style } from "../style.js";
import { printTable } from "../table.js";

export async function list(context: Context, { changed }: { changed?: boolean }) {
  const all = openSettings(await configRoot(context.cwd)).list();
  const settings = all.filter(({ source }) => !changed || source !== "default");
  printTable(context, settings, "Every setting has its default.", [
    { title: "setting", text: ({ key }) => key },
    {
      title: "source",
      text: ({ source }) => source,
      paint: (text, { source }) => (source === "default" ? style.dim(text) : style.cyan(text)),
    },
    { title: "value", text: ({ value }) => valueText(value) || "(not set)", shrink: true },
  ]);
  if (!context.json)
    for (const file of new Set(all.flatMap(({ files }) => files))) context.note(`Read ${file}`);
}

export async function get(context: Context, key: string) {
  const setting = openSettings(await configRoot(context.cwd)).read(findSetting(key));
  context.result(setting, ({ value }) => valueText(value));
  if (context.json) return;
  const { files, value, description } = setting;
  if (files.length > 0) context.note(`From ${files.join(" and ")}`);
  else context.note(value === null ? `Not set. ${description}`.trim() : "The default");
}

/** Text as it is, anything else as JSON. */
export function valueText(value: unknown): string {
  return value === null ? "" : printable(typeof value === "string" ? value : JSON.stringify(value));
}
