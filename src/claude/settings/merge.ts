import { isRecord } from "../../text/json.js";
import type { Settings } from "./report.js";

/** Merges as Claude Code does: lists are joined, and of two single values the later wins. */
export function mergeSettings(earlier: Settings, later: Settings): Settings {
  const merged = Object.entries(later).map(([key, value]) => {
    const before = earlier[key];
    if (Array.isArray(before) && Array.isArray(value)) return [key, [...before, ...value]];
    return [key, isRecord(before) && isRecord(value) ? mergeSettings(before, value) : value];
  });
  return { ...earlier, ...Object.fromEntries(merged) };
}

/** `earlier`, less the single values that `later` would override. */
export function notOverridden(earlier: Settings, later: Settings): Settings {
  const kept = Object.entries(earlier).flatMap(([key, value]) => {
    const after = later[key];
    if (isRecord(value) && isRecord(after)) return [[key, notOverridden(value, after)]];
    return after === undefined || Array.isArray(value) ? [[key, value]] : [];
  });
  return Object.fromEntries(kept);
}
