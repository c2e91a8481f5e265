import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/fixtures/**"],
    globalSetup: "tests/helpers/build.ts",
    setupFiles: "tests/helpers/setup.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    reporters: ["default", ...(process.env.CST_TEST_NO_SKIPS ? ["./tests/helpers/no-skips.ts"] : [])],
  },
});
