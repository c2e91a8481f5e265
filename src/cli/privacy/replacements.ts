import type { Replacements } from "../../privacy/mask.js";
import { plural } from "../../text/text.js";

export function describeReplacements({ names, secrets }: Replacements): string {
  return `${plural(names, "name")} and ${plural(secrets, "secret")} replaced`;
}
