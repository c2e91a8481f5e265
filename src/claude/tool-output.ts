import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { packagePath } from "../platform/paths.js";
import { MB } from "../platform/read-text.js";
import { inShortFolder } from "../platform/scratch.js";
import { isRecord, parseJson } from "../text/json.js";
import type { ClaudeSettings } from "./session.js";
import { mergeSettings } from "./settings/merge.js";
import type { Settings } from "./settings/report.js";

type Redact = (text: string) => string;

/** The tools that the hook redacts. Bash has its shell prefix, and the others named show no file content. */
const OTHER_TOOLS = "^(?!(Bash|Edit|Write|Glob|StructuredOutput)$)";
/** How long a running command's output is buffered, so that a secret of several lines is seen whole. */
const FLUSH_MS = 200;
const OPEN_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY(?![\s\S]*-----END )/;
const MAX_KEY = 20_000;
/** What a hook puts in place of a tool's input, and an MCP server's place in a list, are used as they are. */
const NOT_FOR_MODEL = ["updatedInput", "nextCursor"];
const ENCODED = ["base64", "data", "blob"];
const PREFIX = packagePath("bin/redacted-shell");

/**
 * For a session with no proxy: gives `work` settings under which what tools, hooks and MCP servers return
 * passes `redact` before the model sees it. The secrets stay in this process, which hooks/relay.ts reaches over a socket.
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

/** The user's settings, with those hooks that name a program and its arguments sent through the shell prefix too. */
export function withRedactedHooks(settings: Settings): Settings {
  if (!settings.hooks) return settings;
  const hooks = JSON.parse(JSON.stringify(settings.hooks), (_, hook) =>
    hook?.type === "command" && Array.isArray(hook.args)
      ? { ...hook, command: PREFIX, args: ["--program", hook.command, ...hook.args] }
      : hook,
  );
  return { ...settings, hooks };
}

function relaySettings(address: string): ClaudeSettings {
  const hook = {
    type: "command",
    command: process.execPath,
    args: [packagePath("dist/relay.cjs"), "result", address],
  };
  return {
    env: {
      CLAUDE_CODE_SHELL_PREFIX: PREFIX,
      CST_NODE: process.execPath,
      CST_REDACTOR: address,
    },
    hooks: { PostToolUse: [{ matcher: OTHER_TOOLS, hooks: [hook] }] },
  };
}

/**
 * A client's first line says whether it sends shell output, a program's or a hook event. Shell output is returned as
 * it arrives, so a command that times out still shows what it printed, and a program's message by message.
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
  let searched = 0;
  const passMessages = () => {
    for (let end = pending.indexOf("\n", searched) + 1; end > 0; end = pending.indexOf("\n", searched) + 1) {
      const line = pending.slice(searched, end);
      if (isMessage(line)) {
        socket.write(redact(pending.slice(0, searched)) + redactPrinted(line, redact));
        pending = pending.slice(end);
        searched = 0;
      } else searched = end;
    }
  };
  const timer = setInterval(flush, FLUSH_MS);
  socket.setEncoding("utf8");
  socket.on("data", (text: string) => {
    pending += text;
    if (kind === undefined && pending.includes("\n")) {
      kind = pending.slice(0, pending.indexOf("\n"));
      pending = pending.slice(kind.length + 1);
    }
    if (kind === "program" && text.includes("\n")) passMessages();
    if (pending.length > MB) flush();
  });
  socket.on("drain", () => socket.resume());
  socket.on("end", () => {
    clearInterval(timer);
    if (kind === "shell") socket.end(redact(pending));
    else socket.end(kind === "program" ? redactPrinted(pending, redact) : hookReply(pending, redact));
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
  const updatedToolOutput = redactValue(event.tool_response, redact);
  return isDeepStrictEqual(updatedToolOutput, event.tool_response)
    ? ""
    : JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } });
}

/** Whether a line is a whole message in JSON, for which an MCP client, or Claude Code after a hook's start, waits. */
function isMessage(line: string): boolean {
  return line.startsWith("{") && isRecord(parseJson(line));
}

/** What a hook or an MCP server printed: JSON, in which a secret may be escaped, or else plain text. */
function redactPrinted(text: string, redact: Redact): string {
  const message = parseJson(text);
  if (!isRecord(message)) return redact(text);
  // A server's own request, such as to open a login page, is for Claude Code and not for the model.
  const safe = message.jsonrpc && message.method ? message : redactValue(message, redact);
  return isDeepStrictEqual(safe, message) ? text : `${JSON.stringify(safe)}\n`;
}

function redactValue(value: unknown, redact: Redact, key = ""): unknown {
  if (NOT_FOR_MODEL.includes(key)) return value;
  if (Array.isArray(value)) return value.map((item) => redactValue(item, redact));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, redactValue(item, redact, name)]),
    );
  if (typeof value !== "string") return value;
  // An image must stay an image.
  return ENCODED.includes(key) && /^[\w+/=]{64}/.test(value) ? value : redact(value);
}
