import { existsSync, readFileSync } from "node:fs";
import tls, { type SecureContext } from "node:tls";
import { execaSync } from "execa";
import { CstError, messageOf } from "../../text/errors.js";

/** Where Debian, Fedora, SUSE and Alpine keep the certificates that the system trusts. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** Parsing some hundred certificates is most of what opening the proxy costs, so a run does it once. */
const contexts = new Map<string, SecureContext>();

/** The certificates that Claude Code would trust and present. A company puts its own in the system's store. */
export function secureContextFor(env: NodeJS.ProcessEnv): SecureContext {
  const { CLAUDE_CODE_CLIENT_KEY_PASSPHRASE: passphrase, CLAUDE_CODE_CERT_STORE: stores } = env;
  const read = (path: string | undefined) => (path ? readFileSync(path, "utf8") : undefined);
  try {
    const extra = existsSync(env.NODE_EXTRA_CA_CERTS ?? "") ? read(env.NODE_EXTRA_CA_CERTS) : undefined;
    const own = {
      cert: read(env.CLAUDE_CODE_CLIENT_CERT),
      key: read(env.CLAUDE_CODE_CLIENT_KEY),
      passphrase,
    };
    const key = JSON.stringify([extra, own, stores, env.SSL_CERT_FILE]);
    const wanted = (store: string) =>
      !/bundled|system/i.test(stores ?? "") || stores?.toLowerCase().includes(store);
    const context =
      contexts.get(key) ??
      tls.createSecureContext({
        ...own,
        ca: [
          ...(wanted("bundled") ? tls.rootCertificates : []),
          ...(wanted("system") ? systemCertificates(env) : []),
          ...(extra ? [extra] : []),
        ],
      });
    contexts.set(key, context);
    return context;
  } catch (error) {
    throw new CstError(
      "privacy-upstream",
      `cst's proxy cannot load your certificates: ${messageOf(error)}`,
      "Check NODE_EXTRA_CA_CERTS, CLAUDE_CODE_CLIENT_CERT and CLAUDE_CODE_CLIENT_KEY.",
    );
  }
}

function systemCertificates(env: NodeJS.ProcessEnv): string[] {
  if (process.platform !== "darwin") {
    const bundle = [env.SSL_CERT_FILE, ...BUNDLES].find((path) => path && existsSync(path));
    return bundle ? [readFileSync(bundle, "utf8")] : [];
  }
  // Node reads the Keychain from 22.15 on. Before that, the system's is where device management installs them.
  const { getCACertificates } = tls as { getCACertificates?(store: "system"): string[] };
  const list = ["find-certificate", "-a", "-p", "/Library/Keychains/System.keychain"];
  return (
    getCACertificates?.("system") ?? [execaSync("/usr/bin/security", list, { reject: false }).stdout ?? ""]
  );
}
