import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { peekFolder } from "../../platform/folders.js";
import { home, settingsIn } from "../../platform/user-settings.js";
import type { Ecosystem, FolderContext, IsToolFile } from "../ecosystem.js";
import { swapsByLine } from "../runner-swaps.js";
import { rustLanguage } from "./language.js";

const cargoHome = (name: string) => join(process.env.CARGO_HOME || home(".cargo"), name);
const cargoConfigs = () => ["config.toml", "config"].map(cargoHome);

export const rust: Ecosystem = {
  detect({ has, text }) {
    if (!has("Cargo.toml")) return [];
    return [/^\[workspace[\].]/m.test(text("Cargo.toml")) ? "cargo test --workspace" : "cargo test"];
  },
  files: {
    tests: "tests/",
    config: `**/.cargo/config **/.cargo/config.toml nextest.toml rust-toolchain rust-toolchain.toml clippy.toml
      .clippy.toml`,
    installed: "/target/debug /target/release",
    kept: "/target",
    output: "target/",
  },
  languages: [rustLanguage],
  manifests: [
    {
      name: /^Cargo\.toml$/,
      format: "toml",
      checkKeys: `test lib.test lib.doctest lib.harness package.autotests profile lints workspace.lints
        workspace.default-members workspace.exclude`,
    },
  ],
  runnerSwaps: swapsByLine(/(^|\/)Cargo\.toml$/, /\b(pretty_assertions|rstest)\b(?![-_])/),
  toolchains: [
    {
      name: "cargo",
      marker: /^Cargo\.toml$/,
      caches: () => ["registry", "git"].map(cargoHome),
      hosts: ["index.crates.io", "static.crates.io"],
      registries: (checkout) =>
        settingsIn(
          [...cargoConfigs(), join(checkout, ".cargo/config.toml")],
          /^\s*(?:registry|index)\s*=(.*)/gm,
        ),
      // A shared target folder can run another tree's binary.
      env: (tree) => ({ CARGO_TARGET_DIR: join(tree, "target") }),
      withoutDaemon() {
        const wrapper =
          process.env.RUSTC_WRAPPER || settingsIn(cargoConfigs(), /rustc-wrapper\s*=(.*)/g).join();
        // An empty value also overrides a wrapper that Cargo's own settings name.
        return { ...(wrapper.includes("sccache") && { RUSTC_WRAPPER: "" }) };
      },
    },
  ],
  runners: [
    {
      name: "cargo",
      rules: [
        [
          // A doctest's name holds its line number, which any edit above it changes.
          /^test (.+?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)/,
          (t, name, word) =>
            t.test(name, word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped"),
        ],
        [/^test result: (.*)/, (t, text) => t.summary(text)],
        [/^error: could not compile/, (t) => t.broken()],
      ],
    },
  ],
  commands: {
    programs: ["cargo"],
    activities: { test: /\bcargo test\b/, build: /\bcargo build\b/ },
    builds: [/^cargo (build|test|check|clippy|doc)( |$)/],
    nothingToLaunch: [/error: (no such command: |could not find `Cargo\.toml`|rustup could not choose)/],
    noise: [/^\s+(Compiling|Downloading|Downloaded) |RUST_BACKTRACE=1| \.\.\. ok$/],
  },
  survey: {
    languages: { Rust: /\.rs$/ },
    builtFrom: /^Cargo\.toml$/,
    namesLibraries: /^Cargo\.toml$/,
    styleTools: { rustfmt: /^\.?rustfmt\.toml$/, Clippy: /^\.?clippy\.toml$/ },
  },
  userSettings: {
    files: `.cargo/credentials .cargo/credentials.toml .cargo/config.toml $CARGO_HOME/credentials
      $CARGO_HOME/credentials.toml $CARGO_HOME/config.toml`,
    loginVariables: /^CARGO_REGISTRIES_/i,
    variablePrefixes: ["cargo_", "rustup_"],
    proxyFiles: cargoConfigs,
  },
  toolFolder: cargosFiles,
};

/** Cargo tags all of target/ as a cache, though people leave results there too. Its own folders have a .fingerprint. */
function cargosFiles(folder: string, { tagged }: FolderContext): IsToolFile | undefined {
  if (!tagged || /cache/i.test(basename(folder))) return undefined;
  const isProfile = (path: string) => existsSync(join(path, ".fingerprint"));
  const hasProfiles = peekFolder(folder).some((name) => isProfile(join(folder, name)));
  if (!hasProfiles && !existsSync(join(folder, ".rustc_info.json"))) return undefined;
  return (file, { nlink }) => {
    const [first = "", second = "", ...rest] = relative(folder, file).split("/");
    if (!second) return first === "CACHEDIR.TAG" || first === ".rustc_info.json";
    if (!hasProfiles) return true;
    if (isProfile(dirname(file))) return nlink > 1 || /\.d$|\/\.cargo-lock$/.test(file);
    return isProfile(join(folder, first)) || (rest.length > 0 && isProfile(join(folder, first, second)));
  };
}
