import { join } from "node:path";
import { home, settingsIn } from "../../platform/user-settings.js";
import { spansOf } from "../../text/splice.js";
import type { Ecosystem } from "../ecosystem.js";
import { csharp } from "./language.js";

const PROJECT_FILE = /\.(slnx?|[cf]sproj|vbproj)$/;
const NUGET_CONFIGS = ["nuget.config", "NuGet.config", "NuGet.Config"];
const packagesFolder = () => process.env.NUGET_PACKAGES || home(".nuget/packages");

export const dotnet: Ecosystem = {
  detect({ names }) {
    const projects = names().filter((name) => PROJECT_FILE.test(name));
    if (projects.length === 0) return [];
    // dotnet refuses to choose among several.
    const chosen = projects.length > 1 && projects.find((name) => /^[\w .-]+\.slnx?$/.test(name));
    return [chosen ? `dotnet test '${chosen}'` : "dotnet test"];
  },
  files: {
    tests: "*.Test/ *.Tests/ *.*Tests/ *Test.cs *Tests.cs *Tests.fs",
    config: `*.runsettings xunit.runner.json Directory.Build.props Directory.Build.targets Directory.Build.rsp
      global.json`,
    output: "obj/ **/bin/Debug/ **/bin/Release/",
    cacheFolders: "obj",
  },
  languages: [csharp],
  manifests: [
    {
      name: /\.([cf]s|vb)proj$/,
      dependencySpans: spansOf(
        /<(ItemGroup)>\s*(?:<(?:Package|Project)Reference\b[^>]*(?:\/>|[^/]>(?:(?!Reference)[\s\S])*Reference>)\s*)+<\/ItemGroup>/g,
      ),
      closing: "</Project>",
    },
  ],
  runnerSwaps: undefined,
  toolchains: [
    {
      name: "dotnet",
      marker: PROJECT_FILE,
      caches: () => [packagesFolder(), home(".local/share/NuGet")],
      hosts: ["api.nuget.org"],
      registries: (checkout) =>
        settingsIn(
          [home(".nuget/NuGet/NuGet.Config"), ...NUGET_CONFIGS.map((name) => join(checkout, name))],
          /<add [^>]*value="(http[^"]*)/g,
        ),
      // The SDK writes first-run markers beside its executables, and its build servers outlive a command.
      env: (tree) => ({
        DOTNET_CLI_HOME: join(tree, ".cst/work/dotnet"),
        NUGET_PACKAGES: packagesFolder(),
        MSBUILDDISABLENODEREUSE: "1",
      }),
      withoutDaemon: () => ({ DOTNET_CLI_USE_MSBUILD_SERVER: "0", UseSharedCompilation: "false" }),
    },
  ],
  runners: [
    {
      name: "dotnet",
      rules: [
        [/^ {2}Failed (\S+).* \[.*\]$/, (t, name) => t.test(name, "failed")],
        [
          /^(?:Passed|Failed|Skipped)! +- Failed: +(\d+), Passed: +(\d+)/,
          (t, failed, passed) => t.count(Number(passed), Number(failed)),
        ],
        [/^No test is available in /, (t) => t.count(0, 0)],
        [/\(\d+,\d+\): error (?:CS|FS|BC)\d+: /, (t) => t.broken()],
      ],
    },
  ],
  commands: {
    programs: ["dotnet"],
    activities: { test: /\bdotnet test\b/, build: /\bdotnet build\b/ },
    builds: [/^dotnet (build|test|restore)( |$)/],
    nothingToLaunch: [/MSBUILD : error MSB1003/],
  },
  survey: { languages: { "C#": /\.cs$/, "F#": /\.fs$/ }, builtFrom: PROJECT_FILE },
  userSettings: {
    files: ".nuget/NuGet/NuGet.Config $CONFIG/NuGet/NuGet.Config",
    loginVariables: /^(NuGetPackageSourceCredentials_|VSS_NUGET_)/i,
    projectFiles: NUGET_CONFIGS,
  },
};
