import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { packagePath } from "../platform/paths.js";
import { MB } from "../platform/read-text.js";
import { inShortFolder } from "../platform/scratch.js";
import { isRecord, parseJson } from "../text/json.js";
import type { ClaudeSettings } from "./session.js";
import { mergeSettings } from "./settings/merge.js";

type Redact = (text: string) => string;

/** The tools that the hook redacts. Bash has its shell prefix, and the others named show no file content. */
const OTHER_TOOLS = "^(?!(Bash|Edit|Write|Glob|StructuredOutput)$)";
/** How long a running command's output is buffered, so that a secret of several lines is seen whole. */
const FLUSH_MS = 200;
const OPEN_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY(?![\s\S]*-----END )/;
const MAX_KEY = 20_000;

/**
 * For a session with no proxy: gives `work` settings under which what a tool returns passes `redact` before the
 * model sees it. The secrets stay in this process, which hooks/relay.ts reaches over a socket.
 */
export function withRedactedTools<T>(
  settings: ClaudeSettings,
  redact: Redact,
  work: (settings: ClaudeSettings) => Promise<T>,
): Promise<T> {
  return inShortFolder("cst-redactor-", async (folder) => {
    const address = join(folder, "socket");
    const open = new Set<Socket>();
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      open.add(socket.on("close", () => open.delete(socket)));
      serve(socket, redact);
    });
    await once(server.listen(address), "listening");
    try {
      return await work(mergeSettings(settings, relaySettings(address)));
    } finally {
      for (const socket of open) socket.destroy();
      server.close();
    }
  });
}

function relaySettings(address: string): ClaudeSettings {
  const hook = {
    type: "command",
    command: process.execPath,
    args: [packagePath("dist/relay.cjs"), "result", address],
  };
  return {
    env: {
      CLAUDE_CODE_SHELL_PREFIX: packagePath("bin/redacted-shell"),
      CST_NODE: process.execPath,
      CST_REDACTOR: address,
    },
    hooks: { PostToolUse: [{ matcher: OTHER_TOOLS, hooks: [hook] }] },
  };
}

/**
 * A client's first line says whether it sends shell output or a hook event. Shell output is returned as it arrives,
 * so a command that times out still shows what it printed.
 */
function serve(socket: Socket, redact: Redact): void {
  let kind: string | undefined;
  let pending = "";
  const flush = () => {
    if (kind !== "shell") return;
    const end = settledLength(pending);
    if (end > 0 && !socket.write(redact(pending.slice(0, end)))) socket.pause();
    pending = pending.slice(end);
  };
  const timer = setInterval(flush, FLUSH_MS);
  socket.setEncoding("utf8");
  socket.on("data", (text: string) => {
    pending += text;
    if (kind === undefined && pending.includes("\n")) {
      kind = pending.slice(0, pending.indexOf("\n"));
      pending = pending.slice(kind.length + 1);
    }
    if (pending.length > MB) flush();
  });
  socket.on("drain", () => socket.resume());
  socket.on("end", () => {
    clearInterval(timer);
    socket.end(kind === "shell" ? redact(pending) : hookReply(pending, redact));
  });
  // The command was killed.
  socket.on("error", () => socket.destroy());
  socket.on("close", () => clearInterval(timer));
}

/** How much of the output can be redacted without what is still to come: whole lines, and whole private keys. */
function settledLength(text: string): number {
  const tail = Math.max(0, text.length - MAX_KEY);
  const key = text.slice(tail).search(OPEN_KEY);
  const lines = text.lastIndexOf("\n", key === -1 ? text.length : tail + key) + 1;
  // One endless line, such as minified code, is cut where a secret is unlikely to be.
  return lines === 0 && text.length > 8 * MB ? text.lastIndexOf(" ") + 1 || text.length : lines;
}

function hookReply(input: string, redact: Redact): string {
  const event = parseJson(input);
  if (!isRecord(event) || event.tool_response === undefined) return "";
  let changed = false;
  const updatedToolOutput = JSON.parse(JSON.stringify(event.tool_response), (key, value) => {
    // An image must stay an image.
    if (typeof value !== "string" || key === "base64" || key === "data") return value;
    const safe = redact(value);
    changed ||= safe !== value;
    return safe;
  });
  return changed
    ? JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } })
    : "";
}
