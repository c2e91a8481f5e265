import { connect } from "node:net";
import { Readable } from "node:stream";

// Passes its input through the redactor in cst's own process, which alone knows the secrets. The input is a
// PostToolUse hook's ("result"), or a command's output and then bin/redacted-shell's mark ("shell").
const [kind, address = ""] = process.argv.slice(2);
const MARK = "\0cst-exit ";
const MARK_LENGTH = MARK.length + 3;

const redactor = connect(address);
redactor.on("error", (error) => {
  process.stderr.write(`The output is withheld, as cst's redactor cannot be reached: ${error.message}\n`);
  process.exit(1);
});
redactor.write(`${kind}\n`);
redactor.pipe(process.stdout);

async function* untilMark(): AsyncGenerator<Buffer> {
  // Without a mark, the command's shell was killed.
  process.exitCode = 1;
  let held = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    const bytes = Buffer.concat([held, chunk]);
    const at = bytes.indexOf(MARK);
    if (at !== -1 && at + MARK_LENGTH <= bytes.length) {
      process.exitCode = Number(bytes.toString("latin1", at + MARK.length, at + MARK_LENGTH));
      yield bytes.subarray(0, at);
      return;
    }
    // A read may end in the middle of the mark.
    const start = bytes.indexOf(0, Math.max(0, bytes.length - MARK_LENGTH));
    held = bytes.subarray(start === -1 ? bytes.length : start);
    yield bytes.subarray(0, bytes.length - held.length);
  }
}

(kind === "shell" ? Readable.from(untilMark()) : process.stdin).pipe(redactor);
