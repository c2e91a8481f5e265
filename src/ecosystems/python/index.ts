import { delimiter, join } from "node:path";
import { findProgram } from "../../platform/programs.js";
import { home, platformFolder, settingsIn } from "../../platform/user-settings.js";
import { spansOf } from "../../text/splice.js";
import type { Ecosystem, Toolchain } from "../ecosystem.js";
import type { Project } from "../project.js";
import { swapsByLine } from "../runner-swaps.js";
import { pythonLanguage } from "./language.js";
import { pythonRunners } from "./runners.js";
import { isVenv, PROJECT_FILE, pythonFolders, recordedFiles, START_UP, VENV } from "./venv.js";

const { env } = process;

const pipConfigs = () => [
  ...[env.PIP_CONFIG_FILE, "/etc/pip.conf", home(".pip/pip.conf"), home(".config/pip/pip.conf")],
  platformFolder("config", "pip/pip.conf"),
];

const pypi: Pick<Toolchain, "hosts" | "registries" | "netrc"> = {
  hosts: ["pypi.org", "files.pythonhosted.org"],
  registries: (checkout) => [
    ...[env.PIP_INDEX_URL, env.PIP_EXTRA_INDEX_URL, env.UV_INDEX, env.UV_INDEX_URL, env.UV_DEFAULT_INDEX],
    ...settingsIn(
      [
        ...pipConfigs(),
        home(".config/uv/uv.toml"),
        ...["uv.toml", "pyproject.toml", "requirements.txt"].map((name) => join(checkout, name)),
      ],
      /^(?:--)?(?:(?:extra[-_])?index[-_]url|\[\[(?:tool\.)?(?:uv\.index|poetry\.source|index)\]\][^[]*?url)(.*(?:\n[ \t]+.*)*)/gm,
    ),
  ],
  netrc: () => "registries",
};

export const python: Ecosystem = {
  detect,
  files: {
    tests: "*.ambr",
    config: `conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini tox.toml noxfile.py .coveragerc
      sitecustomize.py usercustomize.py sitecustomize/ *.pth *.pyc *.dist-info/ entry_points.txt
      /pytest.py /pytest/ /src/pytest.py /src/pytest/ _pytest/ pluggy/ pluggy.py /unittest.py /unittest/ /doctest.py
      mypy.ini .mypy.ini pyrightconfig.json ruff.toml .ruff.toml .flake8 .pylintrc`,
    sharesProcess: "*.py",
    dependencyLists: "requirements*.txt **/requirements*/**/*.txt",
    bulk: "*_pb2.py",
    installed: `${VENV} /venv`,
    kept: `/${VENV}`,
    neverCommitted: "__pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ *.egg-info/",
    output: ".venv/ venv/ .tox/ .nox/ .hypothesis/ htmlcov/ .coverage *.py[cod]",
    toolFormats: `**/__pycache__/*.py[co] .coverage **/*.egg-info/PKG-INFO **/*.egg-info/SOURCES.txt
      **/*.egg-info/dependency_links.txt **/*.egg-info/entry_points.txt **/*.egg-info/requires.txt
      **/*.egg-info/top_level.txt`,
    cacheFolders: "site-packages __pycache__ .venv .tox .nox",
  },
  languages: [pythonLanguage],
  manifests: [
    {
      name: /^pyproject\.toml$/,
      format: "toml",
      checkKeys: `tool.pytest tool.coverage tool.tox tool.mypy tool.pyright tool.ruff tool.pylint tool.poe
        tool.hatch.envs tool.pdm.scripts tool.taskipy project.entry-points.pytest11`,
    },
    {
      name: /^setup\.cfg$/,
      checkSpans: spansOf(
        /^\[(tool:pytest|coverage:\w+|flake8|mypy[^\]]*|tox:tox|testenv[^\]]*)\].*(?:\n(?!\[).*)*/gm,
      ),
    },
  ],
  runnerSwaps: swapsByLine(
    /(^|\/)(requirements[^/]*\.(txt|in)|pyproject\.toml|Pipfile)$/,
    /\b(pytest|pluggy)\b(?![-_])/,
  ),
  imports: {
    files: /\.py$/,
    extension: ".py",
    moduleOf: (path) => path.replace(/(\/__init__)?\.py$/, ""),
    importedBy: (line) =>
      /^\s*(?:from|import) ([\w.]+)/.exec(line)?.[1]?.replaceAll(".", "/").replace(/^\//, "./"),
  },
  toolchains: [
    {
      name: "pip",
      marker: PROJECT_FILE,
      caches: () => [env.PIP_CACHE_DIR || platformFolder("cache", "pip")],
      ...pypi,
    },
    {
      name: "uv",
      marker: /^uv\.lock$/,
      caches: () => [env.UV_CACHE_DIR || join(env.XDG_CACHE_HOME || home(".cache"), "uv")],
      ...pypi,
      // `uv run` would otherwise empty the environment and install everything again.
      env: (tree) => ({
        ...(isVenv(tree, VENV) && { UV_PROJECT_ENVIRONMENT: join(tree, VENV), UV_NO_SYNC: "1" }),
      }),
    },
    {
      name: "poetry",
      marker: /^poetry\.lock$/,
      caches: () =>
        ["cache", "artifacts"].map((name) =>
          join(env.POETRY_CACHE_DIR || platformFolder("cache", "pypoetry"), name),
        ),
      ...pypi,
    },
  ],
  runners: pythonRunners,
  commands: {
    // A plain `python` may come with the dependencies.
    programs: ["python3"],
    activities: { test: /\bpytest\b/ },
    interpreters: /^python[\d.]*$/,
    testPrograms: ["pytest"],
    wrappers: ["uv run", "poetry run", "pipenv run", "pdm run"],
    builds: [
      /^((uv|poetry) run )?(python[\d.]* -m )?(pytest|unittest|coverage|mypy|ruff|tox|nox|venv|build|pip3? install)( |$)/,
      /^(uv (sync|venv|pip install)|poetry install)( |$)/,
    ],
    nothingToLaunch: [/\S*python[\d.]*: (No module named |can't open file )/],
    noise: [/^=+ PASSES =+$|^\s*PASSED | \.\.\. ok$/],
  },
  survey: {
    languages: { Python: /\.pyi?$/ },
    builtFrom: /^(pyproject\.toml|setup\.py|requirements\.txt)$/,
    namesLibraries: /^(pyproject\.toml|requirements[\w-]*\.txt)$/,
    styleTools: { Ruff: /^\.?ruff\.toml$/, Flake8: /^\.flake8$/, mypy: /^\.?mypy\.ini$/ },
    configuredTools: ({ text }) =>
      ["Ruff", "Black", "mypy", "isort"]
        .filter((tool) => new RegExp(`^\\[tool\\.${tool}\\b`, "im").test(text("pyproject.toml")))
        .map((tool) => [tool, "pyproject.toml"]),
  },
  userSettings: {
    files: `.pip/pip.conf $CONFIG/pip/pip.conf $PIP_CONFIG_FILE $CONFIG/uv/uv.toml $UV_CONFIG_FILE
      $DATA/uv/credentials/credentials.toml $CONFIG/pypoetry/auth.toml $POETRY_CONFIG_DIR/auth.toml
      $CONFIG/pdm/config.toml`,
    loginVariables: /^(PIP_|PIPENV_|UV_(?!PUBLISH)|POETRY_HTTP_BASIC_|PDM_PYPI_)/i,
    projectFiles: ["requirements.txt", "Pipfile"],
    variablePrefixes: ["pip_", "uv_", "poetry_"],
    proxyFiles: pipConfigs,
    forAgent: ({ copy }) => copy("PIP_CONFIG_FILE", "pip.conf"),
  },
  dependencies: {
    areDeclared: ({ root }, files) => pythonFolders(root, files).length > 0,
    provide: async (job) => (await import("./install.js")).providePython(job),
    watched: [".venv/bin", "venv/bin"],
    borrowed: (tree) => settingsIn([join(tree, VENV, "pyvenv.cfg")], /^(?:home|cst-parent) = (.+)/gm),
    env: (tree) => ({
      ...(isVenv(tree, VENV) && {
        VIRTUAL_ENV: join(tree, VENV),
        PATH: [join(tree, VENV, "bin"), env.PATH].join(delimiter),
        PYTHONPATH: [env.PYTHONPATH, join(tree, VENV, START_UP)].filter(Boolean).join(delimiter),
      }),
    }),
  },
  toolFolder: recordedFiles,
};

function detect({ has, text, glob }: Project): string[] {
  const configured =
    has("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py") ||
    ["pyproject.toml", "setup.cfg", "tox.ini"].some((name) => /^\[(tool[.:])?pytest/m.test(text(name)));
  const folders = has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile")
    ? "{,{test,tests,src}/**/,*/,*/tests/**/}"
    : "{,{test,tests}/**/}";
  if (!configured && glob([`${folders}{test_*,*_test}.py`]).length === 0) return [];
  // With -m, the tree's own modules come before any installed copy of them.
  return [`${findProgram("python") || has(".venv", "venv") ? "python" : "python3"} -m pytest`];
}
