import { readFileSync } from "node:fs";
import { statsOf } from "../../platform/real-path.js";
import { findSecrets } from "../../privacy/secrets/find.js";

const STAND_IN = /\[redacted [^\]\n]+\]/;

/** Why `text` may not replace a file: the agent saw the file redacted, and would write that over the real key. */
export function refuseStandIn(path: string, text: string): string | undefined {
  const standIn = STAND_IN.exec(text)?.[0];
  if (!standIn || !statsOf(path)?.isFile()) return undefined;
  const present = readFileSync(path, "utf8");
  if (present.includes(standIn)) return undefined;
  if (!standIn.startsWith("[redacted value of ") && findSecrets(present).length === 0) return undefined;
  return `${standIn} only stands for a secret in what you were shown, and would replace the real text in ${path}. Edit the lines around it.`;
}
