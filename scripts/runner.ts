import { once } from "node:events";
import type { RunnerReport, RunnerSettings } from "@/lib/adapters/runner/protocol";
import { serveModel } from "@/lib/adapters/runner/server";
import { messageOf, Refusal } from "@/lib/core/errors";

async function main(): Promise<RunnerReport> {
  // The library loads while the parent is still hashing the weights.
  const [library, [settings]] = await Promise.all([
    import("node-llama-cpp").catch((cause: unknown) => {
      const fix = "Install MilBench again on this machine, or register a server instead.";
      throw new Refusal("unavailable", `The built-in runner needs node-llama-cpp, which is missing. ${fix}`, {
        cause,
      });
    }),
    once(process, "message"),
  ]);
  return { port: await serveModel(library, settings as RunnerSettings) };
}

// The channel closes however the parent ends. An ordinary exit would wait for the computation under way.
const leave = () => process.kill(process.pid, "SIGKILL");
process.on("disconnect", leave);
if (!process.connected) leave();

void main()
  .catch((error: unknown): RunnerReport => {
    console.error(error);
    if (error instanceof Refusal) return { code: error.code, message: error.message };
    return { code: "unavailable", message: `The built-in runner could not start: ${messageOf(error)}` };
  })
  .then((report) => process.send?.(report));
