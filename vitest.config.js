import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** Slowest first. */
const SLOW = [/\/e2e\/(install\.test|soak\/)/, /\/e2e\//, /./];

/** Vitest goes by a file's size, so a short file of slow tests would end the suite alone, on one core. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => SLOW.findIndex((pattern) => pattern.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/fixtures/**"],
    globalSetup: "tests/helpers/build.ts",
    setupFiles: "tests/helpers/setup.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests often wait, for a terminal, a timeout or a retry. One more worker keeps the cores busy meanwhile.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
    reporters: ["default", ...(process.env.CST_TEST_NO_SKIPS ? ["./tests/helpers/no-skips.ts"] : [])],
  },
});
