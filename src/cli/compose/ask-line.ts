import { createInterface } from "node:readline";
import { errorStyle } from "../style.js";

/**
 * One line from the terminal. Undefined after Ctrl-C, Ctrl-D or an abort. With no key pressed for
 * `countdownSeconds`, the answer is an empty line.
 */
export function askLine(signal: AbortSignal, onInterrupt: () => void, countdownSeconds?: number) {
  const lines = createInterface({ input: process.stdin, output: process.stderr, signal });
  let left = countdownSeconds;
  let answer: string | undefined;
  const draw = () => {
    lines.setPrompt(left === undefined ? "> " : `${errorStyle.dim(`going on in ${left}s`)} > `);
    lines.prompt(true);
  };
  const hold = (_: unknown, key: { name?: string }) => {
    left = undefined;
    if (key.name !== "return" && key.name !== "enter" && !signal.aborted) draw();
  };
  const timer = setInterval(() => {
    if (left === undefined) return;
    if (--left > 0) draw();
    else lines.write("\n");
  }, 1000);
  process.stdin.prependOnceListener("keypress", hold);
  draw();
  return new Promise<string | undefined>((resolve) => {
    lines.on("SIGINT", onInterrupt);
    lines.on("line", (line) => {
      answer ??= line.trim();
      lines.close();
    });
    lines.on("close", () => {
      clearInterval(timer);
      process.stdin.off("keypress", hold);
      if (answer === undefined) process.stderr.write("\n");
      resolve(answer);
    });
  });
}
