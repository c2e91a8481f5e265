import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ReplyResolver } from "../../src/claude/proxy/replies.js";
import { RequestMasker } from "../../src/claude/proxy/requests.js";
import { Mask } from "../../src/privacy/mask.js";
import { NameCodec } from "../../src/privacy/names/codec.js";

const TERMS = ["AcmeLedger", "Falcon", "ABC", "Müller", "HTTPQuokka2", "policy", "acme.io", "東京銀行"];
const codec = new NameCodec(TERMS);

test.each([
  ["AcmeLedger acmeLedger ACME_LEDGER", "Zq1xZq2x zq1xZq2x ZQ1X_ZQ2X"],
  ["src/acme-ledger/acme_ledger.test.ts", "src/zq1x-zq2x/zq1x_zq2x.test.ts"],
  ["the Acme\n  Ledger's acmeledgers", "the Zq1x\n  Zq2x's zq1xzq2xs"],
  ["getFalconryImpl %2Ffalcon", "getZq3xryImpl %2Fzq3x"],
  ["abc parseAbc ABCs, but not abcd or dabc", "zq4x parseZq4x ZQ4Xs, but not abcd or dabc"],
  ["Acme or a ledger", "Acme or a ledger"],
])("%j reaches the model as %j", (text, hidden) => {
  expect(codec.encode(text).text).toBe(hidden);
});

test.each([
  "fAlCoN",
  "MÜLLER",
  "Mu\u0308ller",
  "muller",
  "M%C3%BCller",
  "M\\303\\274ller",
  "M\\u00fcller",
  "http_quokka_2",
  "Policies",
  "acme%20ledger",
  "ACME.IO",
  "東京銀行",
])("the spelling %j is replaced, and comes back as it was", (text) => {
  const { text: hidden, count } = codec.encode(text);
  expect(count).toBe(1);
  expect(hidden.replace(/zq\d+(v\d*)?x/gi, "")).toMatch(/^[\\%_.20]*$/);
  expect(codec.decode(hidden)).toBe(text);
});

test.each([
  ["Procter & Gamble", "Procter &amp; Gamble"],
  ["AT&T", "AT&amp;T"],
  ["Procter & Gamble", "Procter \\u0026 Gamble"],
  ["O'Brien", "O’Brien"],
  ["O’Brien", "O'Brien"],
  ["O'Brien", "O&#39;Brien"],
  ["O'Brien", "O&#x27;Brien"],
  ["Rolls-Royce", "Rolls–Royce"],
  ["Project Falcon", "Project&nbsp;Falcon"],
  ["Project Falcon", "Project **Falcon**"],
  ["Project Falcon", 'Project "Falcon"'],
  ["Project Falcon", "Project\n                 * Falcon"],
  ["Project Falcon", "Project\n# Falcon"],
  ["Project Falcon", "Project \x1b[01;31m\x1b[KFalcon"],
  ["Müller & Söhne", "M&uuml;ller &amp; S&ouml;hne"],
  ["Müller", "M&#252;ller"],
  ["Müller", "M&#xFC;ller"],
])("%j is found where markup, a comment or a word processor makes it %j", (term, text) => {
  const names = new NameCodec([term]);
  const { text: hidden, count } = names.encode(text);
  expect(count).toBe(1);
  expect(hidden).not.toMatch(/procter|gamble|AT&|brien|rolls|royce|project|falcon|ller|hne/i);
  expect(names.decode(hidden)).toBe(text);
});

test("a term of two letters is found at the start of a longer name", () => {
  expect(new NameCodec(["Qx"]).encode("QxClient qx").text).toBe("Zq1xClient zq1x");
});

test("a name that the model builds from aliases resolves, and an unknown alias stays", () => {
  expect(codec.decode("newZq1xZq2xFactory ZQ3X_URL zq999x")).toBe("newAcmeLedgerFactory FALCON_URL zq999x");
});

const piece = fc.oneof(
  fc.mixedCase(fc.constantFrom(...TERMS, "acme", "ledger", "Straße", "İstanbul")),
  fc.constantFrom(
    ..."z q Z Q zq ZQ 0 1 12 v x X zq1x Zq0 zq01x zq1v10x _ - . % \\ \u0308 😀".split(" "),
    " ",
    "\n",
  ),
  fc.string({ unit: "grapheme", maxLength: 3 }),
);
const texts = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(""));

test("decoding undoes encoding, for any terms and for text that looks like an alias", () => {
  const term = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.array(term, { maxLength: 3 }), texts, texts, (more, before, after) => {
      const names = new NameCodec([
        ...more.filter((each) => /[\p{L}\p{N}].*[\p{L}\p{N}]/u.test(each)),
        ...TERMS,
      ]);
      const text = before + more.join("") + after;
      expect(names.decode(names.encode(text).text)).toBe(text);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("no long term survives encoding, whatever stands around it", () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(codec.encode(text).text).not.toMatch(/acmeledger|falcon|müller|policy|東京銀行/i);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

function cut(text, places) {
  const ends = [...places.map((place) => place % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

test("a streamed reply resolves the same, however its deltas and its bytes are cut", async () => {
  const places = fc.array(fc.nat(), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(texts, places, places, async (text, deltaCuts, chunkCuts) => {
      const hidden = codec.encode(text).text;
      const block = (index, start, whole, delta) => [
        { type: "content_block_start", index, content_block: start },
        ...cut(whole, deltaCuts).map((part) => ({ type: "content_block_delta", index, delta: delta(part) })),
        { type: "content_block_stop", index },
      ];
      const stream = [
        ...block(0, { type: "text", text: "" }, hidden, (part) => ({ type: "text_delta", text: part })),
        ...block(
          1,
          { type: "tool_use", name: "Bash", input: {} },
          JSON.stringify({ command: hidden }),
          (part) => ({
            type: "input_json_delta",
            partial_json: part,
          }),
        ),
      ]
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join("");
      const resolver = new ReplyResolver(new Mask(codec, [], "salt"), new Set());

      let output = "";
      for await (const chunk of resolver.stream(Readable.from(cut(stream, chunkCuts)))) output += chunk;

      const deltas = output
        .split("\n")
        .flatMap((line) => (line.startsWith("data: ") && JSON.parse(line.slice(6)).delta) || []);
      expect(deltas.map((delta) => delta.text ?? "").join("")).toBe(text);
      expect(JSON.parse(deltas.map((delta) => delta.partial_json ?? "").join(""))).toEqual({ command: text });
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("a request is masked to the same bytes, whatever its layout and whatever came before it", () => {
  const masker = () => new RequestMasker(new Mask(codec, [], "salt"));
  const content = fc.oneof(texts, fc.constantFrom('"}', "\\", '"messages":[{', "x".repeat(200)));
  const messages = fc.array(
    fc.array(content, { maxLength: 3 }).map((parts) => ({ role: "user", content: parts.join("") })),
    { maxLength: 4 },
  );
  const used = masker();
  fc.assert(
    fc.property(messages, messages, fc.boolean(), (history, more, nested) => {
      const lead = nested ? { tools: [{ input_examples: [{ messages: more }] }] } : {};
      for (const request of [history, [...history, ...more]].map((all) => ({
        ...lead,
        messages: all,
        system: "Falcon",
      }))) {
        const spaced = masker().body(Buffer.from(JSON.stringify(request, null, 1)));
        expect(String(used.body(Buffer.from(JSON.stringify(request))))).toBe(String(spaced));
        expect(JSON.parse(String(spaced)).system).toBe("Zq3x");
      }
    }),
    { seed: 4, numRuns: 500 },
  );
});
