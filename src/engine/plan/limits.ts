import type { Config } from "../../platform/config/schema.js";
import type { Limits } from "../../runs/schema.js";
import { parseDuration } from "../../text/duration.js";

export function configuredLimits(config: Config): Limits {
  return {
    maxIterations: config.maxIterations,
    maxCost: config.maxCost,
    maxTimeMs: parseDuration(config.maxTime) ?? 0,
    idleMs: parseDuration(config.idleTimeout) ?? 0,
  };
}

export function overrideLimits(limits: Limits, given: Partial<Limits> = {}): Limits {
  return {
    ...limits,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}
