import type { RunnerSettings } from "@/lib/adapters/runner/protocol";
import { listen } from "./http-server";
import { type LlamaLibrary, loadModel } from "./load-model";
import { routesFor } from "./routes";

/** The runner's child process: loads the model and returns the port on which it is served. */
export async function serveModel(library: LlamaLibrary, settings: RunnerSettings): Promise<number> {
  const engine = await loadModel(library, settings);
  return listen(routesFor({ engine, name: settings.model }, settings.digest), settings.apiKey);
}
