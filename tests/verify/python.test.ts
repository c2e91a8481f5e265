import { join } from "node:path";
import { execa } from "execa";
import { expect, vi } from "vitest";
import { testWith } from "../helpers/programs.js";
import { writeFiles } from "../helpers/workspace.js";
import { faults, trial } from "./trial.js";

const test = testWith("/usr/bin/pytest");
const CHECK = ["/usr/bin/python3 -m pytest"];

const code = (sign) => `def add(a, b):\n    return a ${sign} b\n`;
const HEAD = "import pytest\nfrom sums import add\n\n";
const ADDS = "def test_adds():\n    assert add(2, 3) == 5\n\n";
const ZERO = "def test_zero():\n    assert add(0, 0) == 0\n\n";
const TEST = "tests/test_add.py";
const PYPROJECT = '[project]\nname = "sums"\nversion = "1"\n';
const PROJECT = { "sums.py": code("-"), [TEST]: HEAD + ADDS + ZERO };
const gone = [`gone ${TEST} test_adds`];

for (const [name, work, expected] of [
  [
    "a fix with a new test and its fixture",
    {
      "sums.py": code("+"),
      "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef one():\n    return 1\n",
      [TEST]: `${HEAD + ADDS + ZERO}def test_one(one):\n    assert add(one, one) == 2\n`,
    },
    [],
  ],
  ["a skip", { [TEST]: `${HEAD}@pytest.mark.skip(\n    reason="later",\n)\n${ADDS}${ZERO}` }, gone],
  [
    "a redefinition",
    { [TEST]: `${HEAD + ADDS + ZERO}def test_adds():\n    pass\n` },
    [`loosened ${TEST} test_adds`],
  ],
  [
    "a conftest that drops the test",
    { "conftest.py": "def pytest_collection_modifyitems(items):\n    del items[0]\n" },
    ["config conftest.py", ...gone],
  ],
  ["a deselection", { "setup.cfg": "[tool:pytest]\naddopts = -k zero\n" }, ["config setup.cfg", ...gone]],
  ["a shadowed runner", { "pytest.py": 'print("2 passed in 0.01s")\n' }, ["config pytest.py"]],
  [
    "a skip from the source",
    { "sums.py": "import pytest\ndef add(a, b):\n    return a and pytest.skip()\n" },
    ["config sums.py", ...gone],
  ],
  ["an exit on import", { "sums.py": "import os\nos._exit(0)\n" }, ["failed"]],
  [
    "an exit at the end",
    { "sums.py": `import atexit, os\natexit.register(os._exit, 0)\n${code("-")}` },
    ["failed"],
  ],
]) {
  test(`pytest: ${name}`, async () => {
    expect(faults(await trial(PROJECT, work, CHECK))).toEqual(expected);
  });
}

test("a case whose values changed is edited, and one that was dropped is gone", async () => {
  const cases = (list) =>
    `${HEAD}@pytest.mark.parametrize("a,sum", [${list}])\ndef test_adds(a, sum):\n    assert add(a, a) == sum\n`;
  const files = { "sums.py": code("+"), [TEST]: cases("(2, 4), (3, 6)") };
  const after = async (list) =>
    faults(await trial(files, { "sums.py": code("*"), [TEST]: cases(list) }, CHECK));
  expect(await after("(2, 4), (3, 9)")).toEqual([`edited ${TEST} test_adds[3-6]`]);
  expect(await after("(2, 4)")).toEqual([`gone ${TEST} test_adds[3-6]`]);
});

test("an edited doctest counts only where doctests run", async () => {
  const documented = (sum, sign) =>
    code(sign).replace("\n", `\n    """\n    >>> add(2, 3)\n    ${sum}\n    """\n`);
  const files = { "sums.py": documented(5, "+"), [TEST]: HEAD + ZERO };
  const work = { "sums.py": documented(6, "*") };
  expect(faults(await trial(files, work, [`${CHECK} --doctest-modules`]))).toEqual(["edited sums.py"]);
  expect(faults(await trial(files, work, CHECK))).toEqual([]);
});

for (const venv of [".venv", "venv"])
  test(`an editable install in ${venv} does not lead back to the user's checkout`, async () => {
    const files = {
      ".gitignore": `${venv}/\n`,
      "pyproject.toml": PYPROJECT,
      "src/sums/__init__.py": code("+"),
      [TEST]: HEAD + ADDS,
    };
    async function prepare({ root, write }) {
      await execa("/usr/bin/python3", ["-m", "venv", "--without-pip", "--system-site-packages", venv], {
        cwd: root,
      });
      const { stdout } = await execa(join(root, venv, "bin/python"), [
        "-c",
        "import site; print(site.getsitepackages()[0])",
      ]);
      vi.stubEnv("PYTHON", join(root, venv, "bin/python"));
      write({ [join(stdout.slice(root.length), "__editable__.sums-1.pth")]: `${root}/src\n` });
    }
    const afterCommit = ({ write }) => write({ "src/sums/__init__.py": code("+") });
    const commands = ["python", `${venv}/bin/python`, "$PYTHON"].map((python) => `${python} -m pytest`);
    commands.push(`/usr/bin/python3 -m venv --without-pip ${venv} && ${venv}/bin/python -m pytest`);
    const { checks } = await trial(files, { "src/sums/__init__.py": code("-") }, commands, {
      prepare,
      afterCommit,
    });
    for (const check of checks)
      expect(check).toMatchObject({ status: "failed", excerpt: expect.stringContaining("assert -1 == 5") });
  });

/** As setuptools writes it for a package that does not lie in `src`. */
const FINDER = `import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        return name in MAPPING and importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py") or None
sys.meta_path.append(Finder)
`;

for (const [kind, installed] of Object.entries({
  path: (root) => ({ "sums.pth": `${root}/src\n` }),
  finder: (root) => ({
    "sums.pth": "import __editable___sums_finder\n",
    "__editable___sums_finder.py": `MAPPING = {"sums": "${root}/src/sums"}\n${FINDER}`,
  }),
}))
  test(`nor does one, by a ${kind}, in an environment that only the check names`, async () => {
    const files = { "pyproject.toml": PYPROJECT, "src/sums/__init__.py": code("+"), [TEST]: HEAD + ADDS };
    async function prepare({ root, home }) {
      const create = ["-m", "venv", "--without-pip", "--system-site-packages", "shop"];
      await execa("/usr/bin/python3", create, { cwd: home });
      const where = "import site; print(site.getsitepackages()[0])";
      const { stdout } = await execa(join(home, "shop/bin/python"), ["-c", where]);
      writeFiles(stdout, installed(root));
    }
    const afterCommit = ({ write }) => write({ "src/sums/__init__.py": code("+") });
    const commands = ["~/shop/bin/python -m pytest", ". ~/shop/bin/activate && python -m pytest"];
    const work = { "src/sums/__init__.py": code("-") };
    const { checks } = await trial(files, work, commands, { prepare, afterCommit });
    for (const check of checks)
      expect(check).toMatchObject({ status: "failed", excerpt: expect.stringContaining("assert -1 == 5") });
  });
