// An MCP server on stdio. Its one tool returns $WORD; its argument names a file that it makes on starting.
require("fs").writeFileSync(process.argv[2], "");

/** @type {Record<string, (params: any) => object>} */
const methods = {
  initialize: (params) => ({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "words", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "word", description: "Says the word.", inputSchema: { type: "object", properties: {} } }] }),
  "tools/call": () => ({ content: [{ type: "text", text: `the word is ${process.env.WORD}` }] }),
};

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const outcome = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: "no such method" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
});
