import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { inScratch } from "../../platform/scratch.js";
import { runOnTerminal, type TerminalSession } from "../../platform/terminal.js";
import type { Context } from "../context.js";

const START_MS = 30_000;
/** Below this many columns, neither half could be read. */
const NARROWEST = 80;

/**
 * Opens a session in a tmux pane beside this one; undefined outside tmux, or where there is no room.
 * The pane runs `cst compose pane`, which gets the session over a private socket: no key touches the disk or
 * a command line, and each side notices when the other is gone.
 */
export async function runInPane(session: TerminalSession, signal: AbortSignal) {
  const { TMUX, TMUX_PANE } = process.env;
  if (!TMUX || !TMUX_PANE || process.stderr.columns < NARROWEST) return undefined;
  return inScratch(async (folder) => {
    const address = join(folder, "pane");
    const server = createServer().listen(address);
    try {
      await once(server, "listening");
      const connected = once(server, "connection", { signal: AbortSignal.timeout(START_MS) }).catch(() => []);
      const cst = [process.execPath, process.argv[1] ?? "", "compose", "pane", address];
      const split = ["split-window", "-h", "-l", "65%", "-t", TMUX_PANE, "--", ...cst];
      if ((await execa("tmux", split, { reject: false })).failed) return undefined;
      const socket: Socket | undefined = (await connected)[0];
      return socket && { exitCode: converse(socket, session, signal) };
    } finally {
      server.close();
    }
  });
}

function converse(
  socket: Socket,
  session: TerminalSession,
  signal: AbortSignal,
): Promise<number | undefined> {
  const hangUp = () => socket.end();
  let reply = "";
  socket.write(`${JSON.stringify(session)}\n`);
  if (signal.aborted) hangUp();
  signal.addEventListener("abort", hangUp);
  return new Promise((resolve) => {
    socket.on("error", hangUp).on("data", (chunk) => {
      reply += chunk;
    });
    socket.on("close", () => {
      signal.removeEventListener("abort", hangUp);
      resolve(reply ? Number(reply) : undefined);
    });
  });
}

/** `cst compose pane`, which runs inside the new pane. */
export async function run(_: Context, address: string) {
  const gone = new AbortController();
  const socket = connect({ path: address, allowHalfOpen: true });
  for (const event of ["end", "error"]) socket.on(event, () => gone.abort());
  const [line] = await once(createInterface(socket), "line");
  const session: TerminalSession = JSON.parse(line);
  const env = { ...session.env, TMUX_PANE: process.env.TMUX_PANE };
  socket.end(String((await runOnTerminal({ ...session, env }, gone.signal)) ?? ""), () => socket.destroy());
}
