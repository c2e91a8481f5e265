import fc from "fast-check";
import { vi } from "vitest";

fc.configureGlobal({ seed: 20270102 });

// The redactor would otherwise read the logins of whoever runs the tests. Those that drive cst give it a scratch HOME.
vi.mock("../../src/privacy/secrets/credential-files.js", async (original) => ({
  ...(await original<object>()),
  homeCredentialFiles: () => [],
}));
