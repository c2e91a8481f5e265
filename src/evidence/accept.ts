import picomatch from "picomatch";
import type { TestChange } from "./gates/test-changes.js";

/** Whether a person has accepted a change, by naming its file, a folder above it, or a glob. */
export function isAccepted({ file }: TestChange, globs: readonly string[]): boolean {
  return globs.some((given) => {
    const glob = given.replace(/^\.\/|\/$/g, "");
    if (glob === "") return false;
    return (
      file === glob ||
      picomatch.isMatch(file, [glob, `${glob}/**`, ...(glob.includes("/") ? [] : [`**/${glob}`])], {
        dot: true,
      })
    );
  });
}
