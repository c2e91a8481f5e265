import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import {
  cargoHome,
  expandPath,
  goSetting,
  home,
  npmrcFiles,
  platformFolder,
  settingsIn,
} from "../../platform/user-settings.js";
import type { Ecosystem } from "./ecosystems.js";

/**
 * The folders outside a tree that its commands may write: toolchain caches and the user's `allowWrite`.
 * They are created, because allowing a missing folder does nothing.
 */
export function writableFolders(tree: string, ecosystems: Ecosystem[], config: SandboxConfig): string[] {
  const folders = [...ecosystems.flatMap((name) => cachesOf(name, tree)), ...config.allowWrite]
    .map((path) => expandPath(path, tree))
    .filter(create)
    .map((path) => realpathSync(path));
  return [...new Set(folders)];
}

/** Never a tool's whole home: that also holds its executables and its config. */
function cachesOf(ecosystem: Ecosystem, tree: string): string[] {
  const { env } = process;
  const cache = (...parts: string[]) => platformFolder("cache", ...parts);
  const below = (root: string, ...names: string[]) => names.map((name) => join(root, name));
  // The tree's own .npmrc is left out: the agent can edit it, and would choose what it may write.
  const npmrc = (key: string) =>
    settingsIn(npmrcFiles(tree).slice(1), new RegExp(`^${key}\\s*=(.*)`, "gm"))[0];
  const corepack = env.COREPACK_HOME || join(env.XDG_CACHE_HOME || home(".cache"), "node/corepack");
  switch (ecosystem) {
    case "npm":
      return [env.npm_config_cache || env.NPM_CONFIG_CACHE || npmrc("cache") || home(".npm")];
    case "pnpm":
      return [
        npmrc("store-dir") || join(env.PNPM_HOME || platformFolder("data", "pnpm"), "store"),
        cache("pnpm"),
        corepack,
      ];
    case "yarn":
      return [
        env.YARN_CACHE_FOLDER || cache(process.platform === "darwin" ? "Yarn" : "yarn"),
        env.YARN_GLOBAL_FOLDER || home(".yarn/berry"),
        corepack,
      ];
    case "bun":
      return [env.BUN_INSTALL_CACHE_DIR || home(".bun/install/cache")];
    case "python":
      return [env.PIP_CACHE_DIR || cache("pip")];
    case "uv":
      return [env.UV_CACHE_DIR || join(env.XDG_CACHE_HOME || home(".cache"), "uv")];
    case "poetry":
      return below(env.POETRY_CACHE_DIR || cache("pypoetry"), "cache", "artifacts");
    case "go": {
      const packages = join(goSetting("GOPATH")?.split(delimiter)[0] || home("go"), "pkg");
      const modules = goSetting("GOMODCACHE");
      return [goSetting("GOCACHE") || cache("go-build"), packages, ...(modules ? [modules] : [])];
    }
    case "cargo":
      return [cargoHome("registry"), cargoHome("git")];
    case "maven":
      return below(home(".m2"), "repository", "wrapper");
    case "gradle":
      return below(
        env.GRADLE_USER_HOME || home(".gradle"),
        "caches",
        "wrapper",
        "daemon",
        "native",
        ".tmp",
        "workers",
      );
    case "dotnet":
      return [env.NUGET_PACKAGES || home(".nuget/packages"), home(".local/share/NuGet")];
    case "dart":
      return below(
        env.PUB_CACHE || home(".pub-cache"),
        "hosted",
        "hosted-hashes",
        "git",
        "_temp",
        "active_roots",
      );
  }
}

function create(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
  } catch {
    // A file stands for itself, and what the user cannot create, a confined command need not write.
  }
  return existsSync(folder);
}
