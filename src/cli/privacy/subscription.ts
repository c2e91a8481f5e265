import { setConfigValue } from "../../platform/config/edit.js";
import { configFile } from "../../platform/config/files.js";
import { loadConfig } from "../../platform/config/load.js";
import type { Context } from "../context.js";

const ALLOWED = `Your Claude subscription login may go through cst's proxy, on this machine only.
The proxy passes the login on unchanged and never stores it. To undo: cst privacy subscription refuse`;
const REFUSED = `Your Claude subscription login does not go through cst's proxy, so runs with privacy terms need an API key.
To allow it: cst privacy subscription allow`;

export function run(context: Context, choice: "allow" | "refuse" | undefined) {
  if (choice) setConfigValue(configFile(undefined), ["privacy", "proxySubscription"], choice === "allow");
  const allowed = loadConfig(undefined).privacy.proxySubscription;
  context.result({ allowed }, () => (allowed ? ALLOWED : REFUSED));
}
