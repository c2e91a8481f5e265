import { join } from "node:path";
import { cargoHome, settingsIn } from "../../platform/user-settings.js";
import type { Ecosystem } from "../confine/ecosystems.js";

/** Variables that stop a build tool from handing its work to a daemon of the user's, which runs unconfined. */
export function withoutDaemons(ecosystems: Ecosystem[], temporary?: string): Record<string, string> {
  const { GRADLE_OPTS = "", RUSTC_WRAPPER = "" } = process.env;
  const wrappers = settingsIn([cargoHome("config.toml"), cargoHome("config")], /rustc-wrapper\s*=(.*)/g);
  const variables: Partial<Record<Ecosystem, Record<string, string>>> = {
    npm: { NX_DAEMON: "false", TURBO_DAEMON: "false" },
    gradle: {
      GRADLE_OPTS:
        `${GRADLE_OPTS} -Dorg.gradle.daemon=false -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process`.trim(),
    },
    maven: temporary ? { MVND_DAEMON_STORAGE: join(temporary, "mvnd") } : {},
    // An empty value also overrides a wrapper that Cargo's own settings name.
    cargo: /sccache/.test(RUSTC_WRAPPER || wrappers.join()) ? { RUSTC_WRAPPER: "" } : {},
    dotnet: { DOTNET_CLI_USE_MSBUILD_SERVER: "0", UseSharedCompilation: "false" },
  };
  return Object.assign({}, ...ecosystems.map((name) => variables[name]));
}
