/** The source of an MCP server whose one tool, `query`, fails with its first argument as the error. */
const FAILING_SERVER = `
  require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const results = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } },
      "tools/list": { tools: [{ name: "query", inputSchema: { type: "object" } }] },
      "tools/call": { isError: true, content: [{ type: "text", text: "Refused: " + process.argv[1] }] },
    };
    const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Unknown" } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
  });`;

export const failingServer = (error = "none") => ({
  command: process.execPath,
  args: ["-e", FAILING_SERVER, error],
});
