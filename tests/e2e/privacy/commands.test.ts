import { expect, test } from "vitest";
import { noise } from "../../helpers/secrets.js";
import { createWorkspace } from "../../helpers/workspace.js";

const privacy = (w, ...args) => w.cstJson(["privacy", ...args]);

test("aliases are stable and never reused, and the config keeps its comments", async () => {
  const w = createWorkspace({ ".cst/config.json": '{\n  // Ours\n  "maxCost": 2\n}\n' });

  await privacy(w, "add", "AcmeLedger", "Falcon", "acme_ledger");
  await privacy(w, "remove", "ACME-LEDGER");
  await privacy(w, "add", "--user", "Osprey");

  expect((await privacy(w, "map")).json.terms).toEqual([
    { term: "AcmeLedger", alias: "Zq1xZq2x", listed: false },
    { term: "Falcon", alias: "Zq3x", listed: true },
    { term: "Osprey", alias: "Zq4x", listed: true },
  ]);
  expect(w.read(".cst/config.json")).toMatch(/\/\/ Ours[\s\S]*"Falcon"/);
  expect(w.read(".cst/config.json")).not.toMatch(/Acme|Osprey/);
});

test("a list of terms may have a BOM, CRLF, a title and blank lines, and adds at once all count", async () => {
  const w = createWorkspace({ "names.txt": "\ufeff# Names\r\n\r\n Project Falcon \r\n" });
  await Promise.all(
    [["--from", "names.txt"], ["Osprey"], ["Kestrel"]].map((args) => privacy(w, "add", ...args)),
  );
  expect(JSON.parse(w.read(".cst/config.json")).privacy.terms.sort()).toEqual([
    "Kestrel",
    "Osprey",
    "Project Falcon",
  ]);
});

test.each([
  [["add"], "There is no term to add"],
  [["add", "Falcon", "x"], 'The term "x" must be one line with at least two letters'],
  [["add", "--from", "missing.txt"], "missing.txt: it does not exist"],
  [["remove", "Falcon"], '"Falcon" is not a listed term'],
])("privacy %j is refused and changes nothing", async (args, message) => {
  const w = createWorkspace();
  expect(await privacy(w, ...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(w.git("status", "--porcelain")).toBe("");
});

test("preview takes a file, text or stdin", async () => {
  const w = createWorkspace({
    ".gitignore": ".env\n",
    ".cst/config.json": { privacy: { terms: ["Falcon"] } },
  });
  w.write({ ".env": `FALCON_KEY=${noise(12)}\n` });

  expect((await w.cst(["privacy", "preview", ".env"])).stdout).toMatch(/^ZQ1X_KEY=CST_SECRET_\w{12}$/);
  expect((await privacy(w, "preview", "Fix", "falcon.js")).json).toEqual({
    text: "Fix zq1x.js",
    names: 1,
    secrets: 0,
  });
  expect((await w.cst(["privacy", "preview"], { input: "Falcons\n" })).stdout).toBe("Zq1xs");
});

test("scan proposes the project's own names in each language, and no library's", async () => {
  const w = createWorkspace({
    ".gitignore": "generated/\n",
    ".cst/config.json": { privacy: { terms: ["Falcon"], ignore: ["legacy/"] } },
    "package.json": { name: "shop", dependencies: { express: "5", luxon: "3" } },
    "express.js":
      'import { Interval } from "luxon";\nimport { QuokkaLedger } from "./a.js";\nnew QuokkaLedger(Interval);\n',
    "a.ts":
      "\ufeffexport class QuokkaLedger extends Promise {}\r\n// class Prose is not code\ninterface Interval {}\ntype Config = QuokkaLedger;\nclass FalconCart {}\n",
    "a.py": "from django.db import Paginator\nclass WombatInvoice(Paginator):\n  pass\n",
    "a.go": "type NumbatRate struct {}\ntype (\n\tBilbyFare struct {\n\t}\n)\n",
    "a.rs": "pub(crate) enum DingoTier {}\n",
    "A.java": "public final class EmuTariff {}\n",
    "a.cs": "public sealed record KoalaQuote(int X);\n",
    "a.dart": "class GalahBloc extends StatelessWidget {}\n",
    "a.swift": "extension URLSession {}\nstruct MagpieRisk {}\n",
    "a.sql": "CREATE TABLE IF NOT EXISTS public.possum_claims (id int);\n",
    "src/kookaburra_pricing.rb": "",
    "src/utils.test.ts": "",
    "legacy/a.ts": "class OldTaipan {}\n",
    "vendor/a.go": "type VendoredThing struct {}\n",
  });
  w.write({
    "generated/a.ts": "class IgnoredYabby {}\n",
    "new.kt": "data class UntrackedWren(val x: Int)\n",
  });

  const terms = (await privacy(w, "scan")).json.map(({ term }) => term);

  expect(terms[0]).toBe("QuokkaLedger");
  expect(terms.toSorted().join(" ")).toBe(
    "BilbyFare DingoTier EmuTariff GalahBloc KoalaQuote MagpieRisk NumbatRate QuokkaLedger UntrackedWren WombatInvoice kookaburra_pricing possum_claims",
  );
  await privacy(w, "scan", "--limit", "1", "--add");
  expect(JSON.parse(w.read(".cst/config.json")).privacy.terms).toEqual(["Falcon", "QuokkaLedger"]);
  const { stdout } = await w.cst(["privacy", "scan", "--add"]);
  expect(stdout.match(/\w+(?= → )/g)).toEqual(terms.slice(1));
});

test("40,000 terms are added in one command, one on a line, and one is taken out again", async () => {
  const w = createWorkspace({ ".cst/config.json": "// Ours.\n{}\n" });
  const terms = Array.from({ length: 40_000 }, (_, index) => `Client${index}`);
  await w.cst(["privacy", "add", "--from", "-"], { input: terms.join("\n") });
  await privacy(w, "remove", "Client0");
  expect(w.read(".cst/config.json")).toBe(
    `// Ours.\n${JSON.stringify({ privacy: { terms: terms.slice(1) } }, null, 2)}\n`,
  );
});
