import { matcher } from "../../text/patterns.js";

/** Tests, their helpers, fixtures and snapshots. */
const TESTS = `
  test/ tests/ Test/ Tests/ spec/ e2e/ cypress/ testdata/ test-data/ test_data/ fixtures/ snapshots/
  __test__/ __tests__/ __mocks__/ __fixtures__/ __snapshots__/ test-utils/ testutil/ testutils/
  *.snap *.snapshot *.ambr *.golden *.expected expected.* expected[-_]* *.approved.* *.verified.*
  *.feature *.bats *.t
  test.* tests.* *.test.* *.spec.* *.test-d.* *.e2e.* *.e2e-spec.* *.cy.* test[-_]* *[-_]test.* *_tests.* *_spec.*
  *Test.java *Tests.java *TestCase.java *IT.java *Test.kt *Tests.kt *Spec.groovy *Spec.scala
  **/src/*Test/ testFixtures/ *.Test/ *.Tests/ *.*Tests/ *Test.cs *Tests.cs *Tests.fs *Test.php
  integration_test/ test_driver/
`;

/** Whatever decides which tests run, or how strictly. Manifests are judged by key instead. */
const CONFIG = `
  .npmrc .yarnrc .yarnrc.yml **/.yarn/releases/ **/.yarn/plugins/ .pnpmfile.* bunfig.toml deno.json deno.jsonc
  node.config.json turbo.json nx.json project.json lerna.json angular.json .env .env.test .env.test.* .gitattributes
  jest.* jest-* vitest.* vitest-* vite.config.* setupTests.* setup-tests.* .mocharc* ava.config.* .taprc
  karma.conf.* playwright.config.* cypress.config.* jasmine.json .c8rc* .nycrc* nyc.config.*
  babel.config.* .babelrc* .swcrc tsconfig*.json jsconfig.json
  eslint.config.* .eslintrc* .eslintignore biome.json biome.jsonc .prettierrc* .prettierignore prettier.config.*
  conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml noxfile.py .coveragerc
  sitecustomize.py usercustomize.py sitecustomize/ *.pth *.pyc *.dist-info/ entry_points.txt
  /pytest.py /pytest/ /src/pytest.py /src/pytest/ _pytest/ pluggy/ pluggy.py /unittest.py /unittest/ /doctest.py
  mypy.ini .mypy.ini pyrightconfig.json ruff.toml .ruff.toml .flake8 .pylintrc
  go.work .golangci.* **/vendor/github.com/stretchr/
  **/.cargo/config **/.cargo/config.toml nextest.toml rust-toolchain rust-toolchain.toml clippy.toml .clippy.toml
  *.runsettings xunit.runner.json Directory.Build.props Directory.Build.targets Directory.Build.rsp global.json
  .mvn/ mvnw gradlew gradle.properties **/gradle/wrapper/ testng.xml junit-platform.properties
  dart_test.yaml analysis_options.yaml flutter_test_config.dart
  Makefile makefile GNUmakefile *.mk justfile Justfile Taskfile.yml Taskfile.yaml .rspec phpunit.xml*
`;

export const TEST_PATTERNS = words(TESTS);
export const isBuiltInTest = matcher(TEST_PATTERNS);
export const isCheckConfig = matcher(words(CONFIG));

/** The installed-dependency folder that holds `path`, if any. */
export function dependencyFolder(path: string): string | undefined {
  return /^(?:(?:.*?\/)??(?:node_modules|\.venv)|target(?=\/(?:debug|release)\/))(?=\/|$)/.exec(path)?.[0];
}

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}
