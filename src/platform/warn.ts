import { channel } from "node:diagnostics_channel";

const warnings = channel("cst:warning");

/** Tells the user of something that does not stop the command, from code that is far below any command. */
export function warn(message: string): void {
  warnings.publish(message);
}

/** Hears each distinct warning once: a batch reads the same files for every task. Gives a way to stop. */
export function onWarning(listener: (message: string) => void): () => void {
  const heard = new Set<unknown>();
  const hear = (message: unknown) => {
    if (!heard.has(message)) listener(String(message));
    heard.add(message);
  };
  warnings.subscribe(hear);
  return () => warnings.unsubscribe(hear);
}
