import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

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
    reporters: ["default", ...(process.env.CST_TEST_NO_SKIPS ? ["./tests/helpers/no-skips.ts"] : [])],
  },
});
