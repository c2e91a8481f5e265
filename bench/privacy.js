// What the proxy adds to a request with 10,000 terms, what opening it costs, and a scan of 50,000 files.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { execa } from "execa";
import { importSource } from "../scripts/import-source.js";
import { cpuTime, cstPath, median, report, timed, workspace, writeFiles } from "./support.js";

const [TERMS, FILES, MB] = [10_000, 50_000, 2 ** 20];
const ms = (time) => `${time.toFixed(1)} ms`;

let seed = 1;
const random = (below) => {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
};
const syllable = () => "bcdfghklmnprstvw"[random(16)] + "aeiou"[random(5)];
const word = () => (syllable() + syllable() + syllable()).replace(/./, (first) => first.toUpperCase());
const STEMS = "Get Type Node File Read Buffer Stream Error Option String".split(" ");
// Half of them start like common identifiers, which makes the matcher follow many false leads.
const terms = Array.from({ length: TERMS }, (_, index) => (index % 2 ? word() : STEMS[random(10)]) + word());

const { root, home, options } = workspace({ "README.md": "# Sample\n" });
Object.assign(process.env, {
  ...options.env,
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CST_HOME: join(home, ".cst"),
  CLAUDE_CONFIG_DIR: "",
  NO_PROXY: "*",
  no_proxy: "*",
});
const upstream = createServer((incoming, response) => incoming.resume().on("end", () => response.end("{}")));
await once(upstream.listen(0, "127.0.0.1"), "listening");
const direct = `http://127.0.0.1:${upstream.address().port}`;
process.env.ANTHROPIC_BASE_URL = direct;

const { openShield } = await importSource("src/claude/shield.ts");
const repository = { root, commonDir: join(root, ".git"), stateDir: join(root, ".git/cst") };
const open = () => openShield({ repository, cwd: root, billing: { kind: "api-key" }, envFiles: [] });
const sample = async (count, measure) => {
  const times = [];
  for (let index = 0; index < count; index++) times.push(await measure(index));
  return median(times);
};

await (await open()).close();
const idle = await sample(9, () => cpuTime(async () => (await open()).close()));
report("opening the proxy with no terms, against 25 ms a session", idle / 25, 1, ms(idle));

writeFiles(root, { ".cst/config.json": JSON.stringify({ privacy: { terms } }) });
await (await open()).close();
let shield;
const startUp = await cpuTime(async () => {
  shield = await open();
});

// Real code and prose, with a term on every tenth line, in tool results of 8 KB.
const lines = ["fs", "http", "crypto", "stream", "buffer"].flatMap((name) =>
  readFileSync(join(import.meta.dirname, `../node_modules/@types/node/${name}.d.ts`), "utf8").split("\n"),
);
let next = 0;
function conversation() {
  return Array.from({ length: MB / 8192 }, (_, index) => {
    let content = "";
    while (content.length < 8192)
      content += `${lines[next++ % lines.length]} ${next % 10 ? "" : terms[random(TERMS)]}\n`;
    return { role: "user", content: [{ type: "tool_result", tool_use_id: `toolu_${index}`, content }] };
  });
}
const send = (url, body) =>
  cpuTime(async () =>
    buffer((await once(request(`${url}/v1/messages`, { method: "POST" }).end(body), "response"))[0]),
  );
async function added(messages) {
  const body = Buffer.from(JSON.stringify({ messages }));
  return (await send(shield.env.ANTHROPIC_BASE_URL, body)) - (await send(direct, body));
}

const fresh = await sample(9, () => added(conversation()));
const replaced = shield.replacements().names;
if (replaced < next / 10 - 1) throw new Error(`Only ${replaced} of ${next / 10} terms were replaced.`);
report(
  "a new MB with 10,000 terms, against 100 ms",
  fresh / 100,
  1,
  `${ms(fresh)}; opening the proxy ${ms(startUp)}`,
);
const history = conversation();
await added(history);
const seen = await sample(31, (turn) => added([...history, { role: "user", content: `Turn ${turn}` }]));
report("a MB of history that was seen before, against 10 ms", seen / 10, 1, ms(seen));
await shield.close();
upstream.close();

const sources = Array.from({ length: FILES }, (_, index) => {
  const start = random(lines.length - 40);
  return [
    `src/${index % 500}/part${index}.ts`,
    `export class ${word()}${word()} {}\n${lines.slice(start, start + 40).join("\n")}`,
  ];
});
writeFiles(root, Object.fromEntries(sources));
const read = await timed(() =>
  execa("git", ["grep", "--untracked", "--threads=1", "-cE", "class [A-Z]"], options),
);
const scan = await timed(() => execa(process.execPath, [cstPath, "privacy", "scan"], options));
report("scan of 50,000 files, against git grep", scan / read, 15, `${ms(scan)} and ${ms(read)}`);
