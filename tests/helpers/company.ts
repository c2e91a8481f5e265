import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { execaSync } from "execa";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./workspace.js";

/** A self-signed certificate for a name such as `IP:127.0.0.1`, with its key and its file. */
export function certificateFor(name) {
  const [keyPath, path] = ["key.pem", "cert.pem"].map((file) => join(scratchFolder(), file));
  const flags = `req -x509 -newkey rsa:2048 -nodes -subj /CN=company -addext subjectAltName=${name}`;
  execaSync("openssl", [...flags.split(" "), "-keyout", keyPath, "-out", path]);
  return { key: readFileSync(keyPath), cert: readFileSync(path), path };
}

/**
 * A company's HTTP proxy with its own certificate, which connects to nothing: it answers for the API itself,
 * with the workspace's scripted model and with `settings` as the organisation's. Gives the variables to use it.
 */
export async function companyNetwork(w, settings = undefined) {
  const model = w.env.ANTHROPIC_BASE_URL;
  const { path, ...identity } = certificateFor("DNS:api.anthropic.com");
  const api = createTlsServer(identity, (incoming, response) => {
    const { url, method, headers } = incoming;
    if (url.startsWith("/v1/")) {
      const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      incoming.pipe(request(model + url, { method, headers }, relay).on("error", () => response.destroy()));
    } else if (settings && url.startsWith("/api/claude_code/settings")) {
      const body = JSON.stringify({ uuid: "1", checksum: "1", settings });
      response.writeHead(200, { "content-type": "application/json" }).end(body);
    } else response.writeHead(404).end();
  });
  const proxy = createServer().on("connect", (_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    api.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return {
    ANTHROPIC_BASE_URL: undefined,
    HTTPS_PROXY: `http://127.0.0.1:${Object(proxy.address()).port}`,
    NO_PROXY: "127.0.0.1",
    NODE_EXTRA_CA_CERTS: path,
  };
}
