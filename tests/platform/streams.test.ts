import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSplitter } from "../../src/platform/lines.js";
import { OutputBuffer } from "../../src/platform/output-buffer.js";

function feed(target, text, size) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) target.push(bytes.subarray(at, at + size));
}

const chunkSize = fc.integer({ min: 1, max: 40 });

test("lines come out whole for any chunking, and only the oversized are skipped", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "grapheme", minLength: 1 })), chunkSize, (lines, size) => {
      const seen = [];
      const splitter = new LineSplitter((line) => seen.push(line), 20);
      feed(splitter, lines.join("\n"), size);
      splitter.flush();
      expect(seen).toEqual(lines.filter((line) => Buffer.byteLength(line) <= 20));
    }),
  );
});

test("an output buffer keeps the start and the end for any chunking", () => {
  fc.assert(
    fc.property(fc.string({ maxLength: 100, size: "max" }), chunkSize, (text, size) => {
      const buffer = new OutputBuffer(20);
      feed(buffer, text, size);
      const cut = `${text.slice(0, 10)}\n[${text.length - 20} bytes left out]\n${text.slice(-10)}`;
      expect(buffer.toString()).toBe(text.length <= 20 ? text : cut);
    }),
  );
});
