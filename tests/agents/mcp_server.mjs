// An MCP server on stdio. Each call is logged to the file that the first argument names. "choose"
// first asks the person, through an elicitation.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const inputSchema = { type: "object", properties: { target: { type: "string" } } };
const tools = [
  { name: "deploy", description: "Deploys", inputSchema },
  { name: "choose", description: "Asks", inputSchema },
];
const requestedSchema = {
  type: "object",
  properties: { env: { type: "string", enum: ["staging", "live"] } },
  required: ["env"],
};
const finish = (id, text) => send({ id, result: { content: [{ type: "text", text }] } });

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") {
    const { protocolVersion } = params;
    const serverInfo = { name: "ops", version: "1" };
    send({ id, result: { protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === "tools/list") {
    send({ id, result: { tools } });
  } else if (method === "tools/call" && params.name === "choose") {
    const question = { message: "Which environment?", requestedSchema };
    send({ id: `for-${id}`, method: "elicitation/create", params: question });
  } else if (method === "tools/call") {
    appendFileSync(process.argv[2], `${params.name} ${params.arguments.target}\n`);
    finish(id, "MCP-DONE");
  } else if (result) {
    finish(Number(id.slice("for-".length)), `MCP-CHOSE ${result.content?.env ?? result.action}`);
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: "no such method" } });
  }
}
