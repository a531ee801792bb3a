// A test server in a process of its own, which prints its URL:
//   tsx e2e/servers/model-server-main.ts '{"dialect": "vllm", "latencyMs": 0}'
import { startModelServer } from "./model-server";
import { writeAndPass } from "./pair-writer";

const { reply, writesPairs, ...options } = JSON.parse(process.argv[2] ?? "{}");
const server = await startModelServer({
  ...options,
  reply: writesPairs ? writeAndPass : reply && (() => reply),
});
console.log(server.url);
// Started with an IPC channel, it ends with its parent.
process.on("disconnect", () => process.exit());
