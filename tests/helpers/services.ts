import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A stand-in for a server of the user's, on a free port or at `path`. `calls` counts its connections. */
export async function usersServer(text, path = undefined) {
  const server = createServer((_, response) => response.end(text));
  await once(path ? server.listen(path) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const handle = { port: Object(server.address()).port, path, calls: 0 };
  server.on("connection", () => handle.calls++);
  return handle;
}

/** A `node --test` file with one test. */
export const testFile = (name, body) =>
  `import assert from "node:assert";\nimport test from "node:test";\n\ntest("${name}", async (t) => {\n${body}\n});\n`;
