import type { InferenceSession } from "onnxruntime-node";
import runtime from "onnxruntime-node";

export const { Tensor } = runtime;

export function openSession(model: string | Uint8Array, threads: number): Promise<InferenceSession> {
  const options = {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    // Threads that spin between runs would take the cores from the portal and the database.
    extra: { session: { force_spinning_stop: "1" } },
  } as const;
  return runtime.InferenceSession.create(model as string, options);
}
