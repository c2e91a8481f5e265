import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fg from "fast-glob";
import { describe, expect, test } from "vitest";
import { describeProblems } from "../../src/explore/ledger/problems.js";
import { withLock } from "../../src/platform/lock.js";
import { claudeFolderWith, jsonl, prompt, response, writeTranscripts } from "../helpers/ledger.js";

const fileIn = ({ cstHome }, folder) => fg.sync(`${folder}/**/*.jsonl`, { cwd: cstHome, absolute: true })[0];
const warningsOf = async (claude, options = {}) =>
  describeProblems((await claude.load({}, options)).problems).join("\n");

/** Two sessions that have been read, of which Claude Code has since deleted one. */
async function afterCleanup() {
  const claude = claudeFolderWith({ "old.jsonl": [response("a")], "new.jsonl": [response("b")] });
  await claude.load();
  claude.write({ "old.jsonl": null });
  return claude;
}

describe("history", () => {
  test("keeps a deleted transcript's totals, also when the cache is cleared", async () => {
    const claude = await afterCleanup();
    expect(await claude.counts({ by: "session" })).toEqual({ old: 1, new: 1 });
    rmSync(join(claude.cstHome, "cache"), { recursive: true });
    expect(await claude.counts({ by: "session" })).toEqual({ old: 1, new: 1 });
    expect((await claude.load({}, { history: false })).costs).toHaveLength(1);
    rmSync(claude.root, { recursive: true });
    expect(await claude.counts({ by: "project" })).toEqual({ "/home/dev/shop": 2 });
  });

  test("does not count a restored or moved transcript twice", async () => {
    const claude = await afterCleanup();
    claude.write({ "old.jsonl": [response("a")] });
    renameSync(join(claude.root, "projects/-shop"), join(claude.root, "projects/-moved"));
    expect((await claude.totals()).requests).toBe(2);
  });

  test("follows Claude Code's folder through moves, with or without a link left behind", async () => {
    const claude = await afterCleanup();
    const [second, third] = [`${claude.root}-2`, `${claude.root}-3`];
    const requestsIn = async (root) => (await claude.load({}, { roots: [root] })).costs.length;
    renameSync(claude.root, second);
    symlinkSync(second, claude.root);
    writeTranscripts(second, { "later.jsonl": [response("c")] });
    expect(await requestsIn(second)).toBe(3);
    writeTranscripts(second, { "new.jsonl": null });
    renameSync(second, third);
    expect(await requestsIn(third)).toBe(3);
    writeTranscripts(`${claude.root}-unrelated`, { "other.jsonl": [response("d")] });
    expect(await requestsIn(`${claude.root}-unrelated`)).toBe(1);
  });

  test("keeps requests that a rewritten transcript has lost, and does not grow by it", async () => {
    const claude = claudeFolderWith({ "s1.jsonl": [response("a"), response("b")] });
    await claude.load();
    const sizes = new Set();
    for (let round = 0; round < 3; round++) {
      claude.write({ "s1.jsonl": null });
      claude.write({ "s1.jsonl": [response("b"), response("c"), response("d")] });
      const ledger = await claude.load();
      expect(ledger.costs).toHaveLength(4);
      sizes.add(ledger.sessions[0].files.length);
    }
    expect([...sizes]).toEqual([2]);
  });

  test("is read from a backup that came back with CRLF, a BOM and no last newline", async () => {
    const claude = await afterCleanup();
    const file = fileIn(claude, "history");
    writeFileSync(file, `\uFEFF${readFileSync(file, "utf8").trim().replaceAll("\n", "\r\n")}`);
    expect(await claude.counts({ by: "session" })).toEqual({ old: 1, new: 1 });
    expect(await warningsOf(claude)).toBe("");
  });

  test("holds no conversation", async () => {
    const claude = claudeFolderWith({
      "s1.jsonl": [response("a", { content: [{ type: "text", text: "hunter2" }] })],
    });
    await claude.load();
    expect(readFileSync(fileIn(claude, "history"), "utf8")).not.toContain("hunter2");
  });

  test("when damaged is set aside and named, and what still exists is read again", async () => {
    const claude = await afterCleanup();
    const path = fileIn(claude, "history");
    const damaged = readFileSync(path, "utf8").replace("shop", "shoq");
    writeFileSync(path, damaged);
    expect(await warningsOf(claude)).toContain(`set aside as ${path}.damaged`);
    expect(readFileSync(`${path}.damaged`, "utf8")).toBe(damaged);
    expect(await claude.counts({ by: "session" })).toEqual({ new: 1 });
  });

  test("of a newer cst is left as it is", async () => {
    const claude = await afterCleanup();
    const path = fileIn(claude, "history");
    const newer = readFileSync(path, "utf8").replace('"version":1', '"version":2');
    writeFileSync(path, newer);
    expect(await warningsOf(claude)).toContain("a newer cst wrote it");
    expect(await claude.counts({ by: "session" })).toEqual({ new: 1 });
    expect(readFileSync(path, "utf8")).toBe(newer);
  });

  test("that cannot be saved leaves the totals right", async () => {
    const claude = claudeFolderWith({ "s1.jsonl": [response("a")] });
    writeFileSync(claude.cstHome, "");
    expect(await warningsOf(claude)).toContain("was not saved");
    expect((await claude.totals()).requests).toBe(1);
  });

  test("is not written while another process holds it", async () => {
    const claude = claudeFolderWith({ "s1.jsonl": [response("a")] });
    const ledger = await withLock(join(claude.cstHome, "history/lock"), () => claude.load({}, { waitMs: 0 }));
    expect(ledger.costs).toHaveLength(1);
    expect(readdirSync(join(claude.cstHome, "history"))).toEqual(["lock"]);
  });

  test("loses nothing to a load of recent files only", async () => {
    const claude = await afterCleanup();
    claude.append("new.jsonl", jsonl([response("c")]));
    await claude.load({}, { since: Date.now() - 60_000 });
    expect(await claude.counts({ by: "session" })).toEqual({ old: 1, new: 2 });
  });
});

describe("bad input", () => {
  test.each([
    ["empty", () => ""],
    ["cut short", (text) => text.slice(0, -20)],
    ["changed in one digit", (text) => text.replace(/(?<=jsonl",\[)\d/, "0")],
  ])("a cache that is %s rebuilds", async (_, damage) => {
    const claude = await afterCleanup();
    const path = fileIn(claude, "cache");
    const damaged = damage(readFileSync(path, "utf8"));
    writeFileSync(path, damaged);
    expect(await warningsOf(claude)).toBe("");
    expect(readFileSync(path, "utf8")).not.toBe(damaged);
    expect((await claude.totals()).requests).toBe(2);
  });

  test("a cut-off line is skipped now and read when complete, with or without its newline", async () => {
    const line = JSON.stringify(response("b"));
    const claude = claudeFolderWith({ "s1.jsonl": jsonl([response("a")]) + line.slice(0, -30) });
    expect(await warningsOf(claude)).toBe(`Skipped 1 cut-off line (in ${claude.path("s1.jsonl")}).`);
    expect((await claude.totals()).requests).toBe(1);
    claude.append("s1.jsonl", line.slice(-30));
    expect((await claude.totals()).requests).toBe(2);
    claude.append("s1.jsonl", `\n${jsonl([response("c")])}`);
    expect((await claude.totals()).requests).toBe(3);
    expect(await warningsOf(claude)).toBe("");
  });

  test("each kind of trouble is counted and named, on later runs too", async () => {
    const senseless = [-1, "12", 1.5].map((output) => response("bad", { output }));
    const claude = claudeFolderWith({
      "s1.jsonl": [prompt(), "not json", "null", "\0\0\0", ...senseless, { type: "hologram" }, response("a")],
      "s2.jsonl": "",
    });
    symlinkSync("loop.jsonl", claude.path("loop.jsonl"));
    for (const _ of ["first", "later"]) {
      expect(await warningsOf(claude)).toMatch(
        /^Skipped 6 malformed lines \(in .*s1.jsonl\), 1 unknown record \(hologram\), 1 empty file, 1 unreadable file \(.*loop.jsonl/,
      );
      expect((await claude.totals()).requests).toBe(1);
    }
  });

  test("a byte order mark, CRLF, blank lines and a missing date lose no request", async () => {
    const lines = jsonl([response("a"), "", response("b"), response("c", { timestamp: null })]);
    const claude = claudeFolderWith({ "s1.jsonl": `\ufeff${lines.replaceAll("\n", "\r\n")}` });
    expect(await claude.counts()).toEqual({ "2026-03-10": 3 });
    expect(await warningsOf(claude)).toBe("");
  });

  test("a transcript replaced by a longer one is read from its start", async () => {
    const claude = claudeFolderWith({ "s1.jsonl": [response("a")] });
    await claude.load();
    claude.write({ "s1.jsonl": [response("b"), response("c")] });
    expect((await claude.totals()).requests).toBe(3);
  });
});
