import { checks } from "./checks.js";
import { largeFiles } from "./large-files.js";
import { leftOut } from "./left-out.js";
import { newTestsFailOnBase } from "./new-tests.js";
import { protectedPaths } from "./protected-paths.js";
import { review } from "./review.js";
import { secrets } from "./secrets.js";
import { testChanges } from "./test-changes.js";

/**
 * The gates whose evidence the verifier collects from a commit. A key is the gate's id, and its field in a
 * stored round and in JSON. The order is that of the rows, and the first objection gives a verdict its reason.
 */
export const COMMIT_GATES = {
  checks,
  protectedPaths,
  secrets,
  largeFiles,
  testChanges,
  newTestsFailOnBase,
};

/** The others need more than a commit: a working tree, and a model. Whoever asks for a verdict supplies them. */
export const GATES = { ...COMMIT_GATES, leftOut, review };

/** What must hold even for unfinished work to be pushed, since a push cannot be taken back. */
export const PUSH_GATES = ["secrets", "largeFiles"] as const;
