import { join } from "node:path";
import { home } from "../../platform/user-settings.js";
import type { Ecosystem } from "../ecosystem.js";
import { dartLanguage } from "./language.js";

export const dart: Ecosystem = {
  detect({ has, text }) {
    if (!has("pubspec.yaml") || !has("test")) return [];
    return [/\bsdk:\s*["']?flutter\b/.test(text("pubspec.yaml")) ? "flutter test" : "dart test"];
  },
  files: {
    tests: "integration_test/ test_driver/",
    config: "dart_test.yaml analysis_options.yaml flutter_test_config.dart",
    dependencyLists: "pubspec.yaml",
    bulk: "*.g.dart",
    output: ".dart_tool/",
    cacheFolders: ".dart_tool",
  },
  languages: [dartLanguage],
  manifests: [],
  runnerSwaps: undefined,
  toolchains: [
    {
      name: "pub",
      marker: /^pubspec\.yaml$/,
      caches: () =>
        ["hosted", "hosted-hashes", "git", "_temp", "active_roots"].map((name) =>
          join(process.env.PUB_CACHE || home(".pub-cache"), name),
        ),
      hosts: ["pub.dev"],
      registries: () => [process.env.PUB_HOSTED_URL],
    },
  ],
  runners: [
    {
      name: "dart",
      rules: [
        [
          /^[\d:]+ \+\d+(?: ~\d+)? -\d+: (?:(\S+\.dart): )?(.*) \[E\]$/,
          (t, file, name) => t.test(name, "failed", file),
        ],
        [
          /^[\d:]+ \+(\d+)(?: ~\d+)?(?: -(\d+))?: (?:All tests (?:passed|skipped)|Some tests failed)/,
          (t, passed, failed) => t.count(Number(passed), Number(failed)),
        ],
      ],
    },
  ],
  commands: {
    programs: ["dart", "flutter"],
    activities: { test: /\bdart( run)? test\b/ },
    interpreters: /^dart run$/,
    builds: [/^(dart|flutter) (build|test|doc|compile)( |$)/],
    nothingToLaunch: [],
  },
  survey: {
    languages: { Dart: /\.dart$/ },
    builtFrom: /^pubspec\.yaml$/,
    namesLibraries: /^pubspec\.yaml$/,
    styleTools: { "Dart analyzer": /^analysis_options\.yaml$/ },
  },
  userSettings: {
    files: "$CONFIG/dart/pub-tokens.json $CONFIG/dart/pub-credentials.json",
    loginVariables: /^PUB_HOSTED_URL$/i,
  },
};
