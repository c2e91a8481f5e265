import { execa } from "execa";
import { expect } from "vitest";
import { ResultReader } from "../../src/ecosystems/reader.js";
import { testWith } from "../helpers/programs.js";
import { scratchFolder, writeFiles } from "../helpers/workspace.js";

async function reportOf(files, [program, ...args]) {
  const cwd = scratchFolder();
  writeFiles(cwd, files);
  const reader = new ResultReader(cwd);
  const { all } = await execa(program, args, { cwd, all: true, reject: false });
  for (const line of all.split("\n")) reader.line(line);
  return reader.report;
}

const PYTHON = `import unittest
class T(unittest.TestCase):
    def test_passes(self): pass
    def test_fails(self): self.fail()
    def test_raises(self): raise ValueError()
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @unittest.expectedFailure
    def test_mended(self): pass
`;
const BROKEN_CLASS = `import unittest
class U(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise ValueError()
    def test_never(self): pass
`;

testWith("python3")("unittest's failures, errors and unexpected successes are counted", async () => {
  const command = ["python3", "-m", "unittest"];
  const report = await reportOf({ "test_a.py": PYTHON }, command);
  expect(report).toMatchObject({ ran: 5, failed: 3, broken: false });
  expect(report.tests.map(({ name }) => name)).toEqual(["test_raises", "test_fails", "test_mended"]);
  for (const text of ["import missing\n", BROKEN_CLASS])
    expect(await reportOf({ "test_a.py": text }, command)).toMatchObject({
      failed: 1,
      broken: true,
      tests: [],
    });
});

testWith("pytest")("pytest's errors count as failures", async () => {
  const files = { "test_a.py": PYTHON, "test_b.py": BROKEN_CLASS };
  expect(await reportOf(files, ["pytest", "-rfEpx"])).toMatchObject({ ran: 4, failed: 4, broken: true });
});
