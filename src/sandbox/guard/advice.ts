/** The sentence that tells a person how to widen the sandbox. */
export function allowingLine(key: "allowWrite" | "allowRead" | "allowDomains", value: string): string {
  return `To allow it, add to .cst/config.json: "sandbox": { "${key}": [${JSON.stringify(value)}] }`;
}
