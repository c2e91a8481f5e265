import { createHash, generateKeyPairSync } from "node:crypto";

/** Random-looking letters and digits. Keys are built here so that no scanner finds one in this repository. */
export function noise(length, seed = "") {
  let text = "";
  while (text.length < length)
    text += createHash("sha512").update(`${seed}${text}`).digest("base64").replace(/\W/g, "");
  return text.slice(0, length);
}

export const githubToken = (seed = "") => `ghp_${noise(36, seed)}`;

/** All that a scripted model was sent. */
export const everyByte = (requests) =>
  requests.map(({ raw, headers }) => JSON.stringify(headers) + raw).join("\n");

/** A new private key in PEM, line by line. */
export function privateKeyLines(type = "pkcs8") {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  return String(privateKey.export({ type: type as "pkcs8", format: "pem" }))
    .trim()
    .split("\n");
}
