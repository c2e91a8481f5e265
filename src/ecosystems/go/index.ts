import { delimiter, join } from "node:path";
import { home, platformFolder, settingsIn } from "../../platform/user-settings.js";
import type { Ecosystem } from "../ecosystem.js";
import { swapsByLine } from "../runner-swaps.js";
import { goLanguage } from "./language.js";

export const go: Ecosystem = {
  detect({ has }) {
    if (has("go.mod")) return ["go test ./..."];
    // A workspace's root is in no module, so `./...` matches nothing there.
    return has("go.work") ? ["go test $(go list -m -f '{{.Path}}/...')"] : [];
  },
  files: {
    tests: "*_test.go",
    config: "go.work .golangci.* **/vendor/github.com/stretchr/",
    dependencyLists: "go.mod go.sum",
    generated: "go.sum go.work.sum",
    cacheFolders: "vendor",
  },
  languages: [goLanguage],
  manifests: [],
  runnerSwaps: swapsByLine(/(^|\/)go\.mod$/, /\b(testify|gotest\.tools|gomega)\b(?![-_])/),
  toolchains: [
    {
      name: "go",
      marker: /^go\.(mod|work)$/,
      caches: () => [
        setting("GOCACHE") || platformFolder("cache", "go-build"),
        join(setting("GOPATH")?.split(delimiter)[0] || home("go"), "pkg"),
        ...[setting("GOMODCACHE")].filter((folder) => folder !== undefined),
      ],
      hosts: ["proxy.golang.org", "sum.golang.org"],
      registries: () => [setting("GOPROXY")],
      netrc: () => (setting("GOPRIVATE") ? "any" : "registries"),
    },
  ],
  runners: [
    {
      name: "go",
      askForNames: (command, has) =>
        has("go.mod") || has("go.work") || /\bgo test\b/.test(command)
          ? 'GOFLAGS="$(go env GOFLAGS 2>/dev/null) -test.v"'
          : undefined,
      rules: [
        [
          /^\s*--- (PASS|FAIL|SKIP): (\S+) \(/,
          (t, word, name) => {
            t.test(name, word === "PASS" ? "passed" : word === "FAIL" ? "failed" : "skipped");
            t.count(Number(word === "PASS"), Number(word === "FAIL"));
          },
        ],
        [/^FAIL\t.* \[(?:build|setup) failed\]$|^panic: /, (t) => t.broken()],
        [/^(?:ok {2}|\? {3})\t.*\[no test(?: files|s to run)\]$/, (t) => t.count(0, 0)],
      ],
    },
  ],
  commands: {
    programs: ["go"],
    activities: { test: /\bgo test\b/, build: /\bgo build\b/ },
    interpreters: /^go run$/,
    builds: [/^go (build|test|vet|doc)( |$)/],
    nothingToLaunch: [
      /go: (go\.mod file not found|cannot find main module)|pattern .*: directory prefix .* does not contain/,
    ],
    noise: [/^=== (RUN|PAUSE|CONT|NAME) |^\s*--- PASS: |^ok {2}\t|^\? {3}\t/],
  },
  survey: {
    languages: { Go: /\.go$/ },
    builtFrom: /^go\.(mod|work)$/,
    namesLibraries: /^go\.mod$/,
    styleTools: { "golangci-lint": /^\.golangci\.\w+$/ },
  },
  userSettings: {
    files: "$CONFIG/go/env",
    loginVariables: /^GO(PROXY|AUTH)$/i,
    forAgent: ({ copy }) => copy("GOENV", "/go/env"),
  },
};

/** From the environment, or from what `go env -w` stored. */
function setting(name: string): string | undefined {
  const stored = process.env.GOENV ?? platformFolder("config", "go/env");
  return process.env[name] || settingsIn([stored], new RegExp(`^${name}=(.*)`, "gm"))[0];
}
