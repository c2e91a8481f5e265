import { posix } from "node:path";
import { filePatterns } from "../ecosystems/registry.js";
import { matcher, words } from "../text/patterns.js";

/** Tests, their helpers, fixtures and snapshots, by names that belong to no one ecosystem. */
const TESTS = `
  test/ tests/ Test/ Tests/ spec/ e2e/ testdata/ test-data/ test_data/ fixtures/ snapshots/
  test-utils/ testutil/ testutils/ *.snap *.snapshot *.golden *.expected expected.* expected[-_]*
  *.approved.* *.verified.* *.feature *.bats *.t *Test.php
  test.* tests.* *.test.* *.spec.* *.e2e.* test[-_]* *[-_]test.* *_tests.* *_spec.*
`;

/** Likewise, whatever decides which tests run, or how strictly. Manifests are compared by key instead. */
const CONFIG = `.env .env.test .env.test.* .gitattributes justfile Justfile Taskfile.yml Taskfile.yaml .rspec
  phpunit.xml*`;

export const TEST_PATTERNS = [...words(TESTS), ...filePatterns("tests")];
export const isBuiltInTest = matcher(TEST_PATTERNS);
export const isCheckConfig = matcher([...words(CONFIG), ...filePatterns("config")]);
const isInstalled = matcher(filePatterns("installed"));

/** The installed-dependency folder that holds `path`, if any. */
export function dependencyFolder(path: string): string | undefined {
  if (!isInstalled(path)) return undefined;
  const parent = posix.dirname(path);
  return (parent !== "." && dependencyFolder(parent)) || path;
}
