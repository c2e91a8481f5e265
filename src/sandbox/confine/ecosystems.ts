import { basename } from "node:path";
import glob from "fast-glob";

const MARKERS = {
  npm: /^package\.json$/,
  pnpm: /^pnpm-(lock|workspace)\.yaml$/,
  yarn: /^yarn\.lock$/,
  bun: /^bun\.lockb?$/,
  python: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|pytest\.ini|tox\.ini)$/,
  uv: /^uv\.lock$/,
  poetry: /^poetry\.lock$/,
  go: /^go\.(mod|work)$/,
  cargo: /^Cargo\.toml$/,
  maven: /^pom\.xml$/,
  gradle: /^(build|settings)\.gradle(\.kts)?$/,
  dotnet: /\.(slnx?|[cf]sproj|vbproj)$/,
  dart: /^pubspec\.yaml$/,
};
export type Ecosystem = keyof typeof MARKERS;
export const ECOSYSTEMS = Object.keys(MARKERS) as Ecosystem[];

const NOT_THE_PROJECT = "**/{node_modules,vendor,venv,target,fixtures,__fixtures__,testdata}/**";

/** The files at the top of a tree and two folders down, where projects keep their manifests. */
export function shallowFiles(tree: string): string[] {
  return glob
    .sync("**", {
      cwd: tree,
      deep: 3,
      ignore: [NOT_THE_PROJECT],
      followSymbolicLinks: false,
      suppressErrors: true,
    })
    .sort();
}

export function marks(ecosystem: Ecosystem, file: string): boolean {
  return MARKERS[ecosystem].test(basename(file));
}

export function ecosystemsOf(tree: string): Ecosystem[] {
  const files = shallowFiles(tree);
  return ECOSYSTEMS.filter((name) => files.some((file) => marks(name, file)));
}
