import type { Supervised } from "../../platform/process.js";
import { listeningPorts } from "../network/host.js";
import { withheldHint } from "../network/needs.js";
import { hostSockets } from "../network/sockets.js";
import { removedVariables } from "./check-access.js";
import { type ConfinedOptions, runConfined } from "./run.js";

/** Runs a confined command. If it fails, `withheld` names what it looked for and cst kept from it. */
export async function runExplained(
  command: string,
  options: ConfinedOptions,
): Promise<Supervised & { withheld?: string }> {
  const { tree, config } = options;
  const refused: number[] = [];
  const result = await runConfined(command, { ...options, onRefused: (ports) => refused.push(...ports) });
  if (result.exitCode === 0) return result;
  const isNamed = (name: string) => command.includes(name) || result.output.includes(name);
  const ports = [...listeningPorts()].filter((port) => refused.includes(port));
  const needs = {
    services: [...ports, ...hostSockets(tree, config).filter(isNamed)],
    variables: removedVariables(options).filter(isNamed),
  };
  return { ...result, withheld: withheldHint(needs, config) };
}
