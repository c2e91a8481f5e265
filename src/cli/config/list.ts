import { configRoot, openSettings } from "../../workflows/config/read.js";
import type { Context } from "../context.js";
import { style, valueText } from "../style.js";
import { printTable } from "../table.js";

export async function run(context: Context, { changed }: { changed?: boolean }) {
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
