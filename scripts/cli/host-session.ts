import { createRouterClient } from "@orpc/server";
import { OPERATOR } from "@/lib/core/access/actor";
import { jobKinds } from "@/lib/job-kinds";
import { openInstallation } from "@/lib/platform/installation";
import { attendJob } from "@/lib/platform/jobs/attend";
import { cleanUpAfter } from "@/lib/platform/jobs/clean-up";
import { router } from "@/lib/router";
import type { OpenSession } from "./session";

export async function openSession(): Promise<OpenSession> {
  const installation = await openInstallation();
  return {
    api: createRouterClient(router, { context: { identify: async () => OPERATOR, attendsJobs: true } }),
    remote: false,
    cleanUp: (jobId) => cleanUpAfter(jobKinds, jobId, AbortSignal.timeout(60_000)),
    attend: (jobId, stop) => attendJob(jobKinds, jobId, stop),
    close: installation.close,
  };
}
