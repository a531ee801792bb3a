import { jobKinds } from "@/lib/job-kinds";
import { openInstallation } from "@/lib/platform/installation";
import { startWorker } from "@/lib/platform/jobs/worker";
import { log } from "@/lib/platform/log";
import { stopRequested } from "./stop-signal";

/** Runs a worker until it is told to stop. */
export async function work(): Promise<void> {
  const stop = stopRequested();
  const installation = await openInstallation();
  try {
    const worker = await startWorker(jobKinds);
    log("info", "worker.ready", { pid: process.pid });
    await stop.done;
    await worker.stop();
  } finally {
    await installation.close();
  }
}
