// What the test cluster's serving command runs: a test server set up by the job's variables.
// The weights' folder may hold a test-server.json with further options.
import { existsSync, readFileSync } from "node:fs";
import { startModelServer } from "./model-server";

const { MILBENCH_WEIGHTS, MILBENCH_NAME, MILBENCH_PORT, MILBENCH_KEY, MILBENCH_CHAT_TEMPLATE } = process.env;
const file = `${MILBENCH_WEIGHTS}/test-server.json`;
const { reply, ...options } = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
console.log(`Chat template: ${MILBENCH_CHAT_TEMPLATE}`);
await startModelServer({
  models: [MILBENCH_NAME],
  port: Number(MILBENCH_PORT),
  apiKey: MILBENCH_KEY,
  ...options,
  reply: reply && (() => reply),
});
