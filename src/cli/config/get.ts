import { findSetting } from "../../workflows/config/fields.js";
import { configRoot, openSettings } from "../../workflows/config/read.js";
import type { Context } from "../context.js";
import { valueText } from "../style.js";

export async function run(context: Context, key: string) {
  const setting = openSettings(await configRoot(context.cwd)).read(findSetting(key));
  context.result(setting, ({ value }) => valueText(value));
  if (context.json) return;
  const { files, value, description } = setting;
  if (files.length > 0) context.note(`From ${files.join(" and ")}`);
  else context.note(value === null ? `Not set. ${description}`.trim() : "The default");
}
