// A test server in a process of its own, which prints its URL:
//   tsx e2e/servers/model-server-main.ts '{"dialect": "vllm", "latencyMs": 0}'
import { expectedAnswer, startModelServer } from "./model-server";
import { writeAndPass } from "./pair-writer";

const { reply, writesPairs, modelsDiffer, ...options } = JSON.parse(process.argv[2] ?? "{}");
const server = await startModelServer({
  ...options,
  answer: modelsDiffer ? (prompt, model) => expectedAnswer(model + prompt) : undefined,
  reply: writesPairs ? writeAndPass : reply && (() => reply),
});
console.log(server.url);
// Started with an IPC channel, it ends with its parent.
process.on("disconnect", () => process.exit());
