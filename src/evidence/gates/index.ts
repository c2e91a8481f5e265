import { checksGate } from "./checks.js";
import { largeFilesGate } from "./large-files.js";
import { leftOutGate } from "./left-out.js";
import { newTestsGate } from "./new-tests.js";
import { protectedPathsGate } from "./protected-paths.js";
import { reviewGate } from "./review.js";
import { secretsGate } from "./secrets.js";
import { testChangesGate } from "./test-changes.js";

/**
 * The gates whose evidence the verifier collects from a commit. A key is the gate's id, and its field in a
 * stored round and in JSON. The order is that of the rows, and the first objection gives a verdict its reason.
 */
export const COMMIT_GATES = {
  checks: checksGate,
  protectedPaths: protectedPathsGate,
  secrets: secretsGate,
  largeFiles: largeFilesGate,
  testChanges: testChangesGate,
  newTestsFailOnBase: newTestsGate,
};

/** The others need more than a commit: a working tree, and a model. Whoever asks for a verdict supplies them. */
export const GATES = { ...COMMIT_GATES, leftOut: leftOutGate, review: reviewGate };

/** What must hold even for unfinished work to be pushed, since a push cannot be taken back. */
export const PUSH_GATES = ["secrets", "largeFiles"] as const;
